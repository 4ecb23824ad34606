/* Images and samplers in a GPU's driver. Those that take a link need gpu_enter(). */
#ifndef IOC_RUNTIME_GPU_IMAGES_H
#define IOC_RUNTIME_GPU_IMAGES_H

#include "runtime-loader/core/memory.h"
#include "runtime-loader/gpu/link.h"

/* See device_ops.check_image. */
cl_int gpu_image_check(cl_context context, cl_device_id device, const struct image *image,
                       cl_mem_flags flags);

/* `source` is the driver's object whose memory it is to use, or NULL. */
cl_mem gpu_image_create(const struct gpu_link *link, cl_mem image, cl_mem source, cl_int *status);

/* Returns NULL on failure. It lasts as long as the link, whose lock this needs. */
cl_sampler gpu_sampler_for(struct gpu_link *link, uint64_t word);

#endif
