/* Kernel descriptions from what a driver tells of a program. Every handle is the driver's own. */
#ifndef IOC_RUNTIME_GPU_DESCRIBE_H
#define IOC_RUNTIME_GPU_DESCRIBE_H

#include "runtime-loader/gpu/device.h"

/* Owns the memory of descriptions. Starts as zeros. */
struct notes {
    struct note *first;
    bool failed; /* memory ran out, and what was described is incomplete */
};

/* Returns zeroed memory, or NULL. */
void *notes_allocate(struct notes *notes, size_t size);
void notes_free(struct notes *notes);

/* Returns descriptions that have only their names, or NULL. */
struct container_kernel *describe_names(cl_program program, struct notes *notes, uint32_t *count);

/* No driver tells the size of a value, and few tell anything of a binary's arguments. What is not
 * known is left zero. */
void describe_interface(const struct gpu *gpu, cl_kernel kernel, bool has_names,
                        struct notes *notes, struct container_kernel *info);

/* These depend on the GPU, and on how its driver finished the compilation. */
void describe_limits(const struct gpu *gpu, cl_kernel kernel, struct container_kernel *info);

#endif
