/* Sets of extensions and features that several devices have, as initialisers for an array of names.
 */
#ifndef IOC_TARGETS_EXTENSIONS_H
#define IOC_TARGETS_EXTENSIONS_H

/* Part of the language since OpenCL C 1.1, so every device has them. */
#define CORE_EXTENSIONS                                                                            \
    "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",                           \
        "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",                 \
        "cl_khr_local_int32_extended_atomics"

#define LONG_ATOMIC_EXTENSIONS "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"

/* Optional in OpenCL C 3.0: atomics that are sequentially consistent across the device. */
#define DEVICE_ATOMIC_FEATURES                                                                     \
    "__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_all_devices",                      \
        "__opencl_c_atomic_scope_device"

/* The rest of what OpenCL 2 added, apart from images, pipes and device-side enqueue. */
#define OPENCL_2_FEATURES                                                                          \
    "__opencl_c_atomic_order_acq_rel", "__opencl_c_generic_address_space",                         \
        "__opencl_c_program_scope_global_variables", "__opencl_c_subgroups",                       \
        "__opencl_c_work_group_collective_functions"

#define SUB_GROUP_EXTENSIONS                                                                       \
    "cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce",                                  \
        "cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_arithmetic",                \
        "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle",   \
        "cl_khr_subgroup_shuffle_relative"

#define DOT_EXTENSION "cl_khr_integer_dot_product"
#define DOT_FEATURES                                                                               \
    "__opencl_c_integer_dot_product_input_4x8bit",                                                 \
        "__opencl_c_integer_dot_product_input_4x8bit_packed"

/* What OpenCL C 3.1 makes part of the language. */
#define OPENCL_C_3_1_EXTENSIONS                                                                    \
    "cl_khr_extended_bit_ops", DOT_EXTENSION, "cl_khr_subgroup_extended_types",                    \
        "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative"

#define FLOAT_ATOMIC_FEATURES                                                                      \
    "__opencl_c_ext_fp16_global_atomic_add", "__opencl_c_ext_fp16_global_atomic_min_max",          \
        "__opencl_c_ext_fp16_global_atomic_load_store", "__opencl_c_ext_fp16_local_atomic_add",    \
        "__opencl_c_ext_fp16_local_atomic_min_max", "__opencl_c_ext_fp16_local_atomic_load_store", \
        "__opencl_c_ext_fp32_global_atomic_add", "__opencl_c_ext_fp32_global_atomic_min_max",      \
        "__opencl_c_ext_fp32_local_atomic_add", "__opencl_c_ext_fp32_local_atomic_min_max",        \
        "__opencl_c_ext_fp64_global_atomic_add", "__opencl_c_ext_fp64_global_atomic_min_max",      \
        "__opencl_c_ext_fp64_local_atomic_add", "__opencl_c_ext_fp64_local_atomic_min_max"

#define INTEL_SUB_GROUP_EXTENSIONS                                                                 \
    "cl_intel_subgroups", "cl_intel_subgroups_char", "cl_intel_subgroups_long",                    \
        "cl_intel_subgroups_short"

/* What the built-in library gives a GPU whose back end supplies its lanes. */
#define LANE_GPU_FEATURES                                                                          \
    CORE_EXTENSIONS, LONG_ATOMIC_EXTENSIONS, DOUBLE_FEATURES, DEVICE_ATOMIC_FEATURES,              \
        OPENCL_2_FEATURES, SUB_GROUP_EXTENSIONS, DOT_EXTENSION, DOT_FEATURES, "cl_khr_fp16",       \
        "cl_khr_subgroups"

/* OpenCL C 3.0 has two names for each of these, and Clang requires both. */
#define DOUBLE_FEATURES "cl_khr_fp64", "__opencl_c_fp64"
#define IMAGE_FEATURES "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes", "__opencl_c_images"

#endif
