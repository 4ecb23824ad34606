/* Copies and fills on a GPU's queue. */
#ifndef IOC_RUNTIME_GPU_TRANSFER_H
#define IOC_RUNTIME_GPU_TRANSFER_H

#include "runtime-loader/core/device.h"

cl_int gpu_transfer_run(struct command *command);

#endif
