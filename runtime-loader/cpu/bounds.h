/* Launching a kernel that was built with -check-bounds: see struct cpu_checker. */
#ifndef IOC_RUNTIME_CPU_BOUNDS_H
#define IOC_RUNTIME_CPU_BOUNDS_H

#include "container/cpu_abi.h"
#include "runtime-loader/core/device.h"

/* The memory that a launch needs for this, which is zero for any other kernel. */
size_t cpu_bounds_size(struct kernel_code code);

/* Sets the shape's checker, and returns the entry point to call in place of the kernel's. */
cpu_entry *cpu_bounds_prepare(struct kernel_code code, const struct argument *arguments,
                              void *memory, struct cpu_launch *shape);

/* These go before and after the calls. The second returns the launch's status. */
void cpu_bounds_begin(const struct cpu_launch *shape, const struct command *command);
cl_int cpu_bounds_end(const struct cpu_launch *shape);

/* For a launch that a kernel enqueued, given the one that the host did. */
void cpu_bounds_inherit(const struct cpu_launch *shape, const struct cpu_launch *root);

#endif
