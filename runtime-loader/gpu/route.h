/* Where a command runs in a context that has GPUs, and getting its bytes there. */
#ifndef IOC_RUNTIME_GPU_ROUTE_H
#define IOC_RUNTIME_GPU_ROUTE_H

#include "runtime-loader/core/device.h"

/* May set command->on_host. Returns when the bytes have arrived. */
cl_int gpu_route(struct command *command);

#endif
