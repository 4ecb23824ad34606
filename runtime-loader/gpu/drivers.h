/* Finding the machine's GPUs, as an ICD loader finds platforms. */
#ifndef IOC_RUNTIME_GPU_DRIVERS_H
#define IOC_RUNTIME_GPU_DRIVERS_H

#include "runtime-loader/base/opencl.h"

/* With the CPU and the host, each must have a bit of a 64-bit set. */
enum {
    MAX_GPUS = 62
};

/* The first call opens the drivers. */
const cl_device_id *gpu_devices(cl_uint *count);

#endif
