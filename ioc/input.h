/* Reading an input file, and telling from its content what it is. */
#ifndef IOC_IOC_INPUT_H
#define IOC_IOC_INPUT_H

#include "container/container.h"
#include "frontend/frontend.h"

enum input_kind {
    INPUT_SOURCE,
    INPUT_MODULE,   /* SPIR-V, SPIR or LLVM */
    INPUT_OBJECT,   /* our container, with an object or a library */
    INPUT_PROGRAM,  /* our container, with an executable */
    INPUT_GPU_CODE, /* a vendor's own format */
    INPUT_PACK
};

struct input {
    enum input_kind kind;
    const char *name; /* for messages */
    struct text file; /* decoded, if it is source */
    struct frontend_input source;
    struct container *container;         /* NULL unless it is ours */
    enum container_slice_kind code_kind; /* of GPU code */
};

/* Each reads `path`, or standard input for "-", into a zeroed result that the caller frees in any
 * case. Returns false after reporting. */
bool input_read_file(const char *path, struct text *file, struct diag *diag);
bool input_read(const char *path, bool may_be_source, struct arena *arena, struct input *input,
                struct diag *diag);
void input_free(struct input *input);

/* Whether it is machine code, which can be listed but not built again. */
bool input_is_built(const struct input *input);

#endif
