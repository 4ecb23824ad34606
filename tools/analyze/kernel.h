/* A kernel, built for one device. Whatever fails here ends the process. */
#ifndef IOC_TOOLS_ANALYZE_KERNEL_H
#define IOC_TOOLS_ANALYZE_KERNEL_H

#include "tools/analyze/settings.h"
#include "tools/common/devices.h"

enum kind {
    KIND_UNKNOWN, /* the driver does not say */
    KIND_VALUE,
    KIND_BUFFER,
    KIND_LOCAL,
    KIND_SAMPLER,
    KIND_IMAGE,
    KIND_UNSUPPORTED /* a pipe or a queue */
};

struct image_shape {
    const char *name; /* of its type, less the "_t" */
    cl_mem_object_type code;
    unsigned dimensions; /* counting the layers of an array as one */
};

/* Returns NULL if `name` is not such as "image2d", "image2d_t" or "image2d_depth_t". */
const struct image_shape *image_shape_named(const char *name);

struct parameter {
    const char *name; /* its position, if the driver does not say */
    const char *type; /* less any `*`; "" if the driver does not say */
    enum kind kind;
    bool read_only;
};

struct kernel {
    struct arena *arena;
    struct tool_device device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel id;
    const char *name, *signature;
    unsigned parameter_count;
    struct parameter *parameters;
    size_t most_bytes, most_local_bytes; /* in one buffer; in local memory */
    size_t most_items, most_per_dimension[3];
    struct extent required_local;
};

/* `usual` names the kernel to take if the target names none and has several. It may be NULL. */
struct kernel kernel_open(const struct target *target, const char *usual, struct arena *arena);

/* Prints the signature of each of the program's kernels. */
void kernel_list(const struct target *target, struct arena *arena);

/* Finds a parameter by name or position, for the option `option`. */
unsigned kernel_find(const struct kernel *kernel, const char *name, const char *option);

/* Reports a mistake in an argument, with the kernel's signature. */
_Noreturn void kernel_blame(const struct kernel *kernel, unsigned index, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails with "cannot WHAT: ERROR" unless `error` is CL_SUCCESS. */
void kernel_check(cl_int error, const char *what);

#endif
