/* What a GPU's language has, through our platform. Where ioc compiles for the chip, that is what
 * ioc gives it. Otherwise it is what the driver's own compiler has. */
#ifndef IOC_RUNTIME_GPU_FEATURES_H
#define IOC_RUNTIME_GPU_FEATURES_H

#include "runtime-loader/gpu/device.h"

/* Sets the device's extensions, and whether it has images. Returns false if memory runs out. */
bool gpu_features_read(struct gpu *gpu);

/* Gives CL_INVALID_VALUE for a query about anything else. */
cl_int gpu_features_answer(const struct gpu *gpu, cl_device_info name, struct query query);

/* See device_ops.sub_group_size. */
size_t gpu_sub_group_size(struct kernel_code code);

#endif
