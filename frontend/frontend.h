/* OpenCL C to portable IR. */
#ifndef IOC_FRONTEND_FRONTEND_H
#define IOC_FRONTEND_FRONTEND_H

#include "frontend/build_options.h"
#include "support/sources.h"
#include "targets/device.h"

#include <llvm-c/Types.h>

struct frontend_input {
    const char *name;   /* in diagnostics, unless the build options give another */
    const char *folder; /* where its own headers are */
    const char *text;
    size_t size;
    const struct frontend_editor *editor; /* NULL unless the text is an editor's */
};

/* What the front end read, in one run or in several. */
struct frontend_files {
    struct sources sources;
    option_words includes; /* full paths, in the order of first use */
};

/* Returns unoptimised IR with line tables, which the caller owns, or NULL after reporting to
 * `diag`. `files` lives in `arena`. */
LLVMModuleRef frontend_compile(const struct frontend_input *input,
                               const struct build_options *options,
                               const struct target_device *device, LLVMContextRef context,
                               struct arena *arena, struct frontend_files *files,
                               struct diag *diag);

#endif
