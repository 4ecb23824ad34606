/* A GPU: a device of a vendor's own OpenCL driver, shown as one of ours. */
#ifndef IOC_RUNTIME_GPU_DEVICE_H
#define IOC_RUNTIME_GPU_DEVICE_H

#include "runtime-loader/core/device.h"
#include "runtime-loader/gpu/code.h"

#include <pthread.h>

struct gpu {
    struct _cl_device_id base;
    const cl_icd_dispatch *driver;
    cl_platform_id platform; /* the driver's handles */
    cl_device_id handle;

    struct gpu_identity arch;
    char arch_option[sizeof "-arch=" + GPU_ARCH_NAME_SIZE];
    struct driver_forms forms;

    bool is_serial; /* the driver cannot be called by two threads at once */
    pthread_mutex_t serial_lock;
};

static inline struct gpu *gpu_of(cl_device_id device)
{
    return (struct gpu *)device;
}

/* Returns NULL if the device is not one that we can use. It lasts as long as the process. */
cl_device_id gpu_device_create(cl_platform_id platform, cl_device_id handle);

/* These go round all calls to the driver that use a context. */
void gpu_enter(struct gpu *gpu);
void gpu_leave(struct gpu *gpu);

#endif
