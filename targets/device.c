#include "targets/device.h"

#include "targets/cpu_features.h"

#include <stddef.h>

static const char *const cpu_extensions[] = {CPU_LANGUAGE_EXTENSIONS, CPU_LANGUAGE_FEATURES, NULL};

const struct target_device target_cpu = {
    .name = "CPU",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 300,
    .extensions = cpu_extensions,
    .has_images = true,
};

/* What is compiled to SPIR-V must run on the CPU device, and may use all that it has. */
const struct target_device target_portable32 = {
    .name = "32-bit SPIR",
    .triple = "spir-unknown-unknown",
    .opencl_version = 120,
    .extensions = cpu_extensions,
    .has_images = true,
    .is_portable = true,
};

const struct target_device target_portable64 = {
    .name = "64-bit SPIR",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 120,
    .extensions = cpu_extensions,
    .has_images = true,
    .is_portable = true,
};
