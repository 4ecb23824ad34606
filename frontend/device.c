#include "frontend/device.h"

#include <stddef.h>

/* These must match what the runtime's device reports. */
static const char *const cpu_extensions[] = {
    "cl_khr_byte_addressable_store",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    NULL,
};

const struct frontend_device frontend_cpu = {
    .name = "CPU",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 120,
    .extensions = cpu_extensions,
};

static const char *const portable_extensions[] = {
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    NULL,
};

const struct frontend_device frontend_portable32 = {
    .name = "32-bit SPIR",
    .triple = "spir-unknown-unknown",
    .opencl_version = 120,
    .extensions = portable_extensions,
    .has_images = true,
    .is_portable = true,
};

const struct frontend_device frontend_portable64 = {
    .name = "64-bit SPIR",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 120,
    .extensions = portable_extensions,
    .has_images = true,
    .is_portable = true,
};
