/* What the CPU device's language has, as initialisers for an array of names. The compiler defines
 * its macros from these and the runtime answers its queries from them, so the two cannot differ. */
#ifndef IOC_TARGETS_CPU_FEATURES_H
#define IOC_TARGETS_CPU_FEATURES_H

#include "targets/extensions.h"

#define CPU_LANGUAGE_EXTENSIONS                                                                    \
    CORE_EXTENSIONS, LONG_ATOMIC_EXTENSIONS, SUB_GROUP_EXTENSIONS, DOT_EXTENSION,                  \
        "cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_fp16", "cl_khr_fp64",             \
        "cl_khr_subgroups", "cl_intel_required_subgroup_size", "cl_ext_float_atomics",             \
        "cl_khr_extended_bit_ops", INTEL_SUB_GROUP_EXTENSIONS, "cl_intel_subgroup_local_block_io"

/* The optional features of OpenCL C 3.0, each at version 3.0.0. */
#define CPU_LANGUAGE_FEATURES                                                                      \
    DEVICE_ATOMIC_FEATURES, OPENCL_2_FEATURES, DOT_FEATURES, FLOAT_ATOMIC_FEATURES,                \
        "__opencl_c_3d_image_writes", "__opencl_c_fp64", "__opencl_c_images", "__opencl_c_int64",  \
        "__opencl_c_read_write_images", "__opencl_c_pipes", "__opencl_c_device_enqueue"

#endif
