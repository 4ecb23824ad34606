/* Running a kernel through a GPU's driver. See struct device_ops. */
#ifndef IOC_RUNTIME_GPU_LAUNCH_H
#define IOC_RUNTIME_GPU_LAUNCH_H

#include "runtime-loader/core/device.h"

cl_int gpu_check_argument(struct kernel_code code, cl_uint index, size_t size, const void *value);
size_t gpu_launch_size(struct kernel_code code, const struct argument *arguments);
cl_int gpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details);
cl_int gpu_launch_run(struct command *command);

#endif
