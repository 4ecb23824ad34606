#include "runtime-loader/cpu/describe.h"

#include "container/cpu_abi.h"
#include "container/sha256.h"
#include "runtime-loader/core/device_limits.h"
#include "runtime-loader/core/image_limits.h"
#include "runtime-loader/core/names.h"
#include "runtime-loader/core/platform.h"
#include "runtime-loader/cpu/processor.h"
#include "runtime-loader/system/memory.h"
#include "runtime-loader/system/topology.h"
#include "targets/cpu_features.h"

#include <stdio.h>

enum {
    IEEE_ARITHMETIC = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                      CL_FP_ROUND_TO_INF | CL_FP_FMA,
    ALL_ATOMICS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                  CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                  CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    ANY_ACCESS = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                 CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
    /* Loads and stores, sums, and extremes: in global memory, and 16 bits up in local memory. */
    ALL_FLOAT_ATOMICS = 7 | 7 << 16,
    VARIABLE_SIZE = 16 << 20
};

static const char *const extensions[] = {CPU_LANGUAGE_EXTENSIONS,
                                         "cl_khr_image2d_from_buffer",
                                         "cl_ext_cxx_for_opencl",
                                         "cl_ext_device_fission",
                                         "cl_intel_unified_shared_memory",
                                         "cl_khr_command_buffer",
                                         "cl_khr_device_uuid",
                                         "cl_khr_suggested_local_work_size",

                                         NULL};
static const char *const features[] = {CPU_LANGUAGE_FEATURES, NULL};

static const cl_name_version languages[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"}};

static const size_t sub_group_sizes[] = {CPU_REQUIRED_SUB_GROUP_SIZES};

/* The numbers that are the same on every machine. */
static const struct constant constants[] = {
    {CL_DEVICE_ADDRESS_BITS, sizeof(cl_uint), 64},
    {CL_DEVICE_AVAILABLE, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(cl_bitfield), IEEE_ARITHMETIC},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, sizeof(cl_uint), CL_READ_WRITE_CACHE},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_LOCAL_MEM_TYPE, sizeof(cl_uint), CL_GLOBAL},
    {CL_DEVICE_MAX_CONSTANT_ARGS, sizeof(cl_uint), 512},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong), 16 << 20},
    {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t), 4096},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, sizeof(cl_uint), CPU_ALIGNMENT},
    /* The compiler fills its vectors with work-items, so scalar source suits it best. */
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, sizeof(cl_uint), 1},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof(size_t), 1 << 20},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(size_t), 1},
    {CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_bitfield),
     IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_bitfield),
     CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA},

    /* The optional parts of OpenCL 3.0. */
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, sizeof(cl_bitfield),
     ALL_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, sizeof(cl_bitfield), ALL_ATOMICS},
    {CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, sizeof(cl_version), CL_MAKE_VERSION(1, 0, 0)},
    {CL_DEVICE_EXECUTION_CAPABILITIES, sizeof(cl_bitfield), CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, sizeof(size_t), VARIABLE_SIZE},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof(size_t), VARIABLE_SIZE},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof(cl_uint), CPU_MAX_GROUP_SIZE},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_bitfield),
     CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sizeof(cl_bool), CL_TRUE},

    /* Pipes, and queues on the device. Only memory limits the numbers of things. */
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof(cl_bitfield),
     CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, sizeof(cl_uint), 65536},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(cl_uint), 16},
    {CL_DEVICE_MAX_PIPE_ARGS, sizeof(cl_uint), 128},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, sizeof(cl_uint), 16},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, sizeof(cl_uint), PIPE_MAX_PACKET_SIZE},
    {CL_DEVICE_PIPE_SUPPORT, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof(cl_uint), QUEUE_MAX_SIZE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, sizeof(cl_uint), QUEUE_PREFERRED_SIZE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, sizeof(cl_bitfield),
     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},

    /* Extensions. */
    {CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, sizeof(cl_bitfield),
     CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
         CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR},
    {CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, sizeof(cl_bitfield), 0},
    {CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, sizeof(cl_bitfield),
     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
    {CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, sizeof(cl_bitfield), ANY_ACCESS},
    {CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, sizeof(cl_bitfield), ANY_ACCESS},
    {CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, sizeof(cl_bitfield), ALL_FLOAT_ATOMICS},
    {CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, sizeof(cl_bitfield), ALL_FLOAT_ATOMICS},
    {CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, sizeof(cl_bitfield), ALL_FLOAT_ATOMICS},
    {CL_DEVICE_LUID_VALID_KHR, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_LUID_KHR, CL_LUID_SIZE_KHR, 0},
    {CL_DEVICE_NODE_MASK_KHR, sizeof(cl_uint), 0},
    {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, sizeof(cl_bitfield), ANY_ACCESS},
    {CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, sizeof(cl_bitfield), 0},
    {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, sizeof(cl_bitfield), ANY_ACCESS},

    /* Images. */
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof(size_t), IMAGE_MAX_2D_SIZE},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t), IMAGE_MAX_2D_SIZE},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof(size_t), IMAGE_MAX_3D_SIZE},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, sizeof(size_t), IMAGE_MAX_3D_SIZE},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, sizeof(size_t), IMAGE_MAX_3D_SIZE},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, sizeof(cl_uint), IMAGE_BASE_ALIGNMENT},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof(size_t), IMAGE_MAX_ARRAY_SIZE},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof(size_t), IMAGE_MAX_BUFFER_SIZE},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof(cl_uint), IMAGE_PITCH_ALIGNMENT},
    {CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, sizeof(cl_uint), 128},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof(cl_uint), 128},
    {CL_DEVICE_MAX_SAMPLERS, sizeof(cl_uint), 128},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, sizeof(cl_uint), 128},
    {0},
};

static const struct {
    cl_uint integer_bytes, float_bytes;
} registers[CPU_ISA_COUNT] = {
    [CPU_ISA_SSE42] = {16, 16},  [CPU_ISA_AVX] = {16, 32},     [CPU_ISA_AVX2] = {32, 32},
    [CPU_ISA_AVX512] = {64, 64}, [CPU_ISA_AARCH64] = {16, 16}, [CPU_ISA_AARCH64_ANDROID] = {16, 16},
};

static cl_int answer_identity(cl_device_info name, struct query query)
{
    struct processor_identity identity = processor_identify();
    if (name == CL_DEVICE_NAME || name == CL_DEVICE_VENDOR)
        return answer_string(query, name == CL_DEVICE_NAME ? identity.name : identity.vendor);
    return answer_uint(query,
                       name == CL_DEVICE_VENDOR_ID ? identity.pci_vendor : identity.megahertz);
}

/* Made from names, as a UUID of version 8 may be, so it is the same in every process. */
static cl_int answer_uuid(cl_device_info name, struct query query)
{
    struct processor_identity identity = processor_identify();
    char text[sizeof identity + 16];
    int length = name == CL_DRIVER_UUID_KHR
                     ? snprintf(text, sizeof text, "ioc " IOC_VERSION)
                     : snprintf(text, sizeof text, "%s %s", identity.vendor, identity.name);
    struct digest digest = sha256(text, (size_t)length);
    digest.bytes[6] = (digest.bytes[6] & 0x0f) | 0x80;
    digest.bytes[8] = (digest.bytes[8] & 0x3f) | 0x80;
    return answer_bytes(query, digest.bytes, CL_UUID_SIZE_KHR);
}

cl_ulong cpu_memory_size(void)
{
    return physical_memory();
}

static void join(char *text, size_t size, const char *const *names)
{
    for (size_t length = 0; *names && length < size; names++)
        length += (size_t)snprintf(text + length, size - length, " %s", *names);
}

const char *cpu_extensions(void)
{
    static char text[2048];
    join(text, sizeof text, extensions);
    return text;
}

static cl_int answer_features(struct query query)
{
    char text[2048];
    join(text, sizeof text, features);
    return answer_versioned_names(query, text, CL_MAKE_VERSION(3, 0, 0));
}

cl_int cpu_describe(enum cpu_isa isa, cl_device_info name, struct query query)
{
    if (constant_find(constants, name))
        return answer_constant(query, constants, name);
    switch (name) {
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer_identity(name, query);
    case CL_DRIVER_VERSION:
        return answer_string(query, IOC_VERSION);
    case CL_DEVICE_VERSION:
        return answer_string(query, platform_version());
    case CL_DEVICE_NUMERIC_VERSION:
        return answer_uint(query, platform_numeric_version());
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: /* none that is later than the device */
        return answer_bytes(query, languages,
                            sizeof languages - (platform_is_3_1() ? 0 : sizeof *languages));
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(query);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return answer_bytes(query, sub_group_sizes, sizeof sub_group_sizes);
    case CL_DEVICE_PROFILE:
        return answer_string(query, "FULL_PROFILE");
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer_ulong(query, cpu_memory_size());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return answer_ulong(query, topology_last_cache()->size);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return answer_uint(query, topology_last_cache()->line_size);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return answer_uint(query, registers[isa].integer_bytes);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return answer_uint(query, registers[isa].integer_bytes / 2);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
        return answer_uint(query, registers[isa].integer_bytes / 4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
        return answer_uint(query, registers[isa].integer_bytes / 8);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer_size(query, registers[isa].float_bytes / 4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: /* computed as float */
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return answer_uint(query, registers[isa].float_bytes / 4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return answer_uint(query, registers[isa].float_bytes / 8);
    case CL_DEVICE_UUID_KHR:
    case CL_DRIVER_UUID_KHR:
        return answer_uuid(name, query);
    default:
        return cpu_describe_spirv(name, query);
    }
}
