#include "runtime-loader/core/device.h"

#include "runtime-loader/api/census.h"
#include "runtime-loader/api/device_program.h"
#include "runtime-loader/api/platform.h"
#include "runtime-loader/api/sub_device.h"
#include "runtime-loader/core/names.h"
#include "runtime-loader/cpu/device.h"
#include "runtime-loader/gpu/drivers.h"
#include "runtime-loader/source/packs.h"
#include "runtime-loader/source/translator.h"
#include "runtime-loader/system/thread.h"

#include <string.h>

/* What this platform has or lacks on every device, whatever a GPU's own driver offers. */
static const struct constant constants[] = {
    {CL_DEVICE_ENDIAN_LITTLE, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizeof(cl_uint), 3},
    /* Zero asks for an atomic's natural alignment. */
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, sizeof(cl_uint), 0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, sizeof(cl_uint), 0},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, sizeof(cl_uint), 0},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof(cl_bitfield),
     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
    {0},
};

/* What only the CPU has. */
static const struct constant lacked_by_gpus[] = {
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof(cl_bitfield), 0},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, sizeof(cl_uint), 0},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(cl_uint), 0},
    {CL_DEVICE_MAX_PIPE_ARGS, sizeof(cl_uint), 0},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, sizeof(cl_uint), 0},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, sizeof(cl_uint), 0},
    {CL_DEVICE_PIPE_SUPPORT, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof(cl_uint), 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, sizeof(cl_uint), 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, sizeof(cl_bitfield), 0},
    {0},
};

/* The same list, as text and with versions. */
static const char il_names[] = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4";
static const cl_name_version ils[] = {{CL_MAKE_VERSION(1, 0, 0), "SPIR-V"},
                                      {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
                                      {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"},
                                      {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
                                      {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"}};

/* No dot product is promised to be faster than its arithmetic written out. */
static const cl_device_integer_dot_product_acceleration_properties_khr no_acceleration;

static bool is_device_type(cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    return type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~known) == 0);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    if (platform && platform != platform_get())
        return CL_INVALID_PLATFORM;
    if (!is_device_type(type))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? num_entries == 0 : !num_devices)
        return CL_INVALID_VALUE;

    cl_device_id cpu = type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT) ? cpu_device() : NULL;
    cl_uint count = cpu ? 1 : 0, gpu_count = 0;
    if (devices && cpu)
        devices[0] = cpu;

    bool has_use_for_gpus = (type & CL_DEVICE_TYPE_GPU) && (num_devices || count < num_entries);
    const cl_device_id *gpus =
        has_use_for_gpus && !census_is_counting(CALLER, type) ? gpu_devices(&gpu_count) : NULL;
    for (cl_uint i = 0; gpus && i < gpu_count; i++, count++) {
        if (devices && count < num_entries)
            devices[count] = gpus[i];
    }
    if (num_devices)
        *num_devices = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static bool reads_spirv(cl_device_id device)
{
    return build_has_ioc(device) && (packs_are_given() || translator_is_installed());
}

static cl_int answer_extensions(cl_device_id device, cl_device_info name, struct query query)
{
    struct bytes list = {0};
    bytes_append_text(&list, PLATFORM_EXTENSIONS);
    bytes_append_text(&list, device->extensions);
    if (build_has_ioc(device))
        bytes_append_text(&list, " cl_khr_spir");
    if (reads_spirv(device))
        bytes_append_text(&list, " cl_khr_il_program");
    if (reads_spirv(device) && device->type == CL_DEVICE_TYPE_CPU)
        bytes_append_text(&list,
                          " cl_khr_spirv_queries cl_khr_spirv_linkonce_odr cl_khr_expect_assume"
                          " cl_khr_spirv_no_integer_wrap_decoration");
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (!list.failed && name == CL_DEVICE_EXTENSIONS)
        status = answer_string(query, list.data);
    else if (!list.failed)
        status = answer_versioned_names(query, list.data, EXTENSION_VERSION);
    bytes_free(&list);
    return status;
}

/* The CPU knows nothing of how it has been divided. */
static cl_int ask_device(cl_device_id device, cl_device_info name, struct query query)
{
    cl_int status = device->ops->get_info(device, name, query);
    return status == CL_INVALID_VALUE && device->type == CL_DEVICE_TYPE_CPU
               ? sub_device_answer(device, name, query)
               : status;
}

/* Answers what the API layer decides or enforces, and leaves the rest to the device. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *size_ret)
{
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    struct query query = query_of(size, value, size_ret);
    if (constant_find(constants, name))
        return answer_constant(query, constants, name);
    bool is_cpu = device->type == CL_DEVICE_TYPE_CPU;
    if (!is_cpu && constant_find(lacked_by_gpus, name))
        return answer_constant(query, lacked_by_gpus, name);
    switch (name) {
    case CL_DEVICE_TYPE:
        return answer_ulong(query, device->type);
    case CL_DEVICE_OPENCL_C_VERSION: /* the last version that is supported whole */
        return answer_string(query, is_cpu ? "OpenCL C 2.0 ioc" : "OpenCL C 1.2 ioc");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
        return answer_uint(query, is_cpu ? CL_MAKE_VERSION(2, 0, 0) : CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* none, in the form that is prescribed */
        return answer_string(query, "v0000-01-01-00");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
        return answer_bytes(query, NULL, 0);
    case CL_DEVICE_BUILT_IN_KERNELS:
        return answer_string(query, "");
    case CL_DEVICE_PLATFORM:
        return answer_pointer(query, platform_get());
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer_size(query, device->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_bytes(query, device->max_item_sizes, sizeof device->max_item_sizes);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_ulong(query, device->local_memory_size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer_ulong(query, device->max_buffer_size);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return answer_uint(query, device->buffer_alignment * 8);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer_uint(query, device->has_own_compiler || compiler_is_available() ||
                                      packs_are_given());
    case CL_DEVICE_LINKER_AVAILABLE:
        return answer_uint(query, build_has_ioc(device));
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extensions(device, name, query);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
        return strstr(device->extensions, "cl_khr_integer_dot_product")
                   ? answer_ulong(query, CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                                             CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR)
                   : CL_INVALID_VALUE;
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return strstr(device->extensions, "cl_khr_integer_dot_product")
                   ? answer_bytes(query, &no_acceleration, sizeof no_acceleration)
                   : CL_INVALID_VALUE;
    case CL_DEVICE_SPIR_VERSIONS:
        return answer_string(query, build_has_ioc(device) ? "1.2" : "");
    case CL_DEVICE_IL_VERSION:
        return answer_string(query, reads_spirv(device) ? il_names : "");
    case CL_DEVICE_ILS_WITH_VERSION:
        return answer_bytes(query, ils, reads_spirv(device) ? sizeof ils : 0);
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARENT_DEVICE_EXT:
        return answer_pointer(query, device->parent);
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_REFERENCE_COUNT_EXT:
        return answer_uint(query, object_reference_count(device));
    default:
        return ask_device(device, name, query);
    }
}

/* Root devices are not counted. */
cl_int clRetainDevice(cl_device_id device)
{
    bool is_root = object_is(device, OBJECT_DEVICE) && !device->parent;
    return is_root || object_retain(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
    bool is_root = object_is(device, OBJECT_DEVICE) && !device->parent;
    return is_root || object_release(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    if (!host_timestamp)
        return CL_INVALID_VALUE;
    *host_timestamp = clock_now();
    return CL_SUCCESS;
}

/* Every device's commands are timed by the host's clock. */
cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp,
                               cl_ulong *host_timestamp)
{
    cl_int status = clGetHostTimer(device, device_timestamp ? host_timestamp : NULL);
    if (status == CL_SUCCESS)
        *device_timestamp = *host_timestamp;
    return status;
}
