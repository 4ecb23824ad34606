#include "runtime-loader/device.h"

#include "runtime-loader/api/build.h"
#include "runtime-loader/api/census.h"
#include "runtime-loader/api/platform.h"
#include "runtime-loader/gpu/drivers.h"

/* What this platform has or lacks on every device, whatever a GPU's own driver offers. */
static const struct constant constants[] = {
    {CL_DEVICE_ENDIAN_LITTLE, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_EXECUTION_CAPABILITIES, sizeof(cl_bitfield), CL_EXEC_KERNEL},
    {CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_bitfield), 0},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof(size_t), 0},
    {CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, sizeof(cl_uint), 0},
    {CL_DEVICE_MAX_SAMPLERS, sizeof(cl_uint), 0},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, sizeof(cl_uint), 0},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, sizeof(cl_uint), 0},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, sizeof(cl_bitfield), 0},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof(cl_uint), 0},
    {CL_DEVICE_PARTITION_PROPERTIES, sizeof(cl_device_partition_property), 0},
    {CL_DEVICE_PARTITION_TYPE, sizeof(cl_device_partition_property), 0},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, sizeof(cl_uint), 0},
    {0},
};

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

static cl_int answer_extensions(cl_device_id device, struct query query)
{
    struct bytes list = {0};
    bytes_append_text(&list, device->extensions);
    if (build_has_ioc(device))
        bytes_append_text(&list, " cl_khr_spir cl_khr_il_program");
    cl_int status = list.failed ? CL_OUT_OF_HOST_MEMORY : answer_string(query, list.data);
    bytes_free(&list);
    return status;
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
    switch (name) {
    case CL_DEVICE_TYPE:
        return answer_ulong(query, device->type);
    case CL_DEVICE_VERSION:
        return answer_string(query, PLATFORM_VERSION);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_string(query, "OpenCL C 1.2 ioc");
    case CL_DEVICE_BUILT_IN_KERNELS:
        return answer_string(query, "");
    case CL_DEVICE_PLATFORM:
        return answer_pointer(query, platform_get());
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return answer_uint(query, 3);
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
    case CL_DEVICE_QUEUE_PROPERTIES:
        return answer_ulong(query, CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer_uint(query, device->has_own_compiler || compiler_is_available());
    case CL_DEVICE_LINKER_AVAILABLE:
        return answer_uint(query, build_has_ioc(device));
    case CL_DEVICE_EXTENSIONS:
        return answer_extensions(device, query);
    case CL_DEVICE_SPIR_VERSIONS:
        return answer_string(query, build_has_ioc(device) ? "1.2" : "");
    case CL_DEVICE_IL_VERSION:
        return answer_string(query,
                             build_has_ioc(device) ? "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2" : "");
    case CL_DEVICE_PARENT_DEVICE:
        return answer_pointer(query, NULL);
    case CL_DEVICE_REFERENCE_COUNT:
        return answer_uint(query, 1);
    default:
        return device->ops->get_info(device, name, query);
    }
}

/* Root devices are not counted. */
cl_int clRetainDevice(cl_device_id device)
{
    return object_is(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
    return object_is(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}
