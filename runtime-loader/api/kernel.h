#ifndef IOC_RUNTIME_API_KERNEL_H
#define IOC_RUNTIME_API_KERNEL_H

#include "runtime-loader/api/program.h"

struct _cl_kernel { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_program program;
    const struct container_kernel *info; /* for the name and arguments, which devices agree on */
    struct argument *arguments;
    void **reached; /* shared virtual memory that it uses through pointers in memory */
    size_t reached_count;
    struct kernel_code codes[]; /* for each of the program's devices; zeros where it is not built */
};

/* Zeros if it is not built for the device. */
struct kernel_code kernel_code_for(cl_kernel kernel, cl_device_id device);

cl_int kernel_set_reached(cl_kernel kernel, void *const *pointers, size_t count);

/* The bytes of `local` variables and `local` arguments together, saturating. */
cl_ulong kernel_local_size(cl_kernel kernel, const struct container_kernel *info);

#endif
