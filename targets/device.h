/* What source code may assume about the device that it is compiled for. */
#ifndef IOC_TARGETS_DEVICE_H
#define IOC_TARGETS_DEVICE_H

#include <stdbool.h>

struct target_device {
    const char *name; /* for messages */
    const char *triple;
    unsigned opencl_version;       /* __OPENCL_VERSION__ */
    const char *const *extensions; /* and the features of OpenCL C 3.0; ends with NULL */
    bool has_images;
    bool has_assembly; /* its back end takes `asm` statements */
    bool is_portable;  /* the output is SPIR or SPIR-V, so the source may see __SPIR__ */
    /* The same device with `double` emulated, for source that does not compile without; or NULL.
     * Source that can do without must not see the macro, or it would choose the slow way. */
    const struct target_device *with_emulated_doubles;
};

struct gpu_arch {
    const char *name;        /* in `-arch`, and a slice's `target` */
    const char *description; /* for `-arch=list` */
    const struct target_device *device;
};

extern const struct target_device target_cpu;

/* For SPIR and SPIR-V, whose device is not known: images, printf and the Khronos extensions. */
extern const struct target_device target_portable32, target_portable64;

#endif
