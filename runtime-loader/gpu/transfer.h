/* Copies and fills on a GPU's queue. */
#ifndef IOC_RUNTIME_GPU_TRANSFER_H
#define IOC_RUNTIME_GPU_TRANSFER_H

#include "runtime-loader/core/device.h"
#include "runtime-loader/gpu/link.h"

cl_int gpu_transfer_run(struct command *command);

/* Makes a copy whose objects have been acquired at `link`. Needs gpu_enter(). */
cl_int gpu_transfer_copy(const struct gpu_link *link, const struct copy *copy, cl_ulong *duration);

#endif
