/* Running a kernel on the pool. See struct device_ops. */
#ifndef IOC_RUNTIME_CPU_LAUNCH_H
#define IOC_RUNTIME_CPU_LAUNCH_H

#include "runtime-loader/core/device.h"

size_t cpu_launch_size(struct kernel_code code, const struct argument *arguments);
cl_int cpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details);
cl_int cpu_launch_run(const struct command *command);

/* The size of the groups that a launch of this range has. `arguments` may be NULL. */
void cpu_launch_choose_groups(struct kernel_code code, const struct argument *arguments,
                              bool has_local_memory, const struct ndrange *range, size_t local[3]);

const struct module *cpu_launch_module(const struct command *command);

/* Runs `root`, which the host enqueued, or a descendant, which can reach all the same buffers.
 * While a thread runs its work-items, cpu_launch_caller() gives it `caller`. */
cl_int cpu_launch_run_for(void *caller, const struct command *command, const struct command *root);
void *cpu_launch_caller(void);

#endif
