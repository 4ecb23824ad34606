/* Running a kernel on the pool. See struct device_ops. */
#ifndef IOC_RUNTIME_CPU_LAUNCH_H
#define IOC_RUNTIME_CPU_LAUNCH_H

#include "runtime-loader/core/device.h"

size_t cpu_launch_size(struct kernel_code code, const struct argument *arguments);
cl_int cpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details);
cl_int cpu_launch_run(const struct command *command);

#endif
