#ifndef IOC_RUNTIME_CPU_DEVICE_H
#define IOC_RUNTIME_CPU_DEVICE_H

#include "runtime-loader/core/device.h"

/* Returns NULL if this processor can run no CPU slice. */
cl_device_id cpu_device(void);

/* Gives a device of zeros the CPU's limits and operations. */
void cpu_device_init(cl_device_id device, void (*destroy)(void *self));

#endif
