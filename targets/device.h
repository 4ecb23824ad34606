/* What source code may assume about the device that it is compiled for. */
#ifndef IOC_TARGETS_DEVICE_H
#define IOC_TARGETS_DEVICE_H

#include <stdbool.h>

/* Whose own compiler's words and options the source may use. */
enum target_dialect { // NOLINT(performance-enum-size): C has no other size
    TARGET_NO_DIALECT,
    TARGET_INTEL_DIALECT,
    TARGET_NVIDIA_DIALECT,
    TARGET_AMD_DIALECT
};

struct target_device {
    const char *name; /* for messages */
    const char *triple;
    unsigned opencl_version;       /* __OPENCL_VERSION__ */
    const char *const *extensions; /* and the features of OpenCL C 3.0; ends with NULL */
    const char *const *macros;     /* others, as NAME or NAME=VALUE; ends with NULL, or is NULL */
    enum target_dialect dialect;
    const char *processor; /* as LLVM names it; only with AMD's dialect */
    bool has_images;
    bool is_portable; /* the output is SPIR or SPIR-V, so the source may see __SPIR__ */
    /* The same device with `double` emulated, for source that does not compile without; or NULL.
     * Source that can do without must not see the macro, or it would choose the slow way. */
    const struct target_device *with_emulated_doubles;
};

/* Whether its back end takes `asm` statements. */
static inline bool target_has_assembly(const struct target_device *device)
{
    return device->dialect == TARGET_NVIDIA_DIALECT || device->dialect == TARGET_AMD_DIALECT;
}

struct gpu_arch {
    const char *name;        /* in `-arch`, and a slice's `target` */
    const char *description; /* for `-arch=list` */
    const struct target_device *device;
};

extern const struct target_device target_cpu;

/* For SPIR and SPIR-V, whose device is not known: images, printf and the Khronos extensions. */
extern const struct target_device target_portable32, target_portable64;

#endif
