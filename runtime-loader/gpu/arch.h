/* Which architecture a GPU has, and which slices suit it. */
#ifndef IOC_RUNTIME_GPU_ARCH_H
#define IOC_RUNTIME_GPU_ARCH_H

#include "container/container.h"
#include "runtime-loader/base/opencl.h"
#include "targets/device.h"

#include <stdbool.h>

enum {
    GPU_ARCH_NAME_SIZE = 16
};

struct gpu_identity {
    enum {
        GPU_OTHER,
        GPU_INTEL,
        GPU_NVIDIA,
        GPU_AMD
    } vendor;
    char name[GPU_ARCH_NAME_SIZE];        /* what `ioc -arch` should compile for; may be empty */
    unsigned level;                       /* NVIDIA's compute capability, such as 86 */
    const struct target_device *language; /* NULL unless ioc compiles for it */
    unsigned lanes; /* of every sub-group, or 0 if that depends on the kernel */
};

/* `device` is the driver's handle. */
struct gpu_identity gpu_arch_identify(cl_device_id device);

/* Higher is better, and zero means that the slice is for another processor. */
unsigned gpu_arch_rank(const struct gpu_identity *arch, const struct container_slice *slice);

#endif
