#include "runtime-loader/device.h"

#include "runtime-loader/api/platform.h"
#include "runtime-loader/source/compiler.h"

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
    if (devices && cpu)
        devices[0] = cpu;
    if (num_devices)
        *num_devices = cpu ? 1 : 0;
    return cpu ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

/* Answers what the API layer decides or enforces, and leaves the rest to the device. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *size_ret)
{
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    struct query query = query_of(size, value, size_ret);
    size_t item_sizes[3] = {device->max_group_size, device->max_group_size, device->max_group_size};
    switch (name) {
    case CL_DEVICE_TYPE:
        return answer_ulong(query, device->type);
    case CL_DEVICE_PLATFORM:
        return answer_pointer(query, platform_get());
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return answer_uint(query, 3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer_size(query, device->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_bytes(query, item_sizes, sizeof item_sizes);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_ulong(query, device->local_memory_size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer_ulong(query, device->max_buffer_size);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return answer_uint(query, device->buffer_alignment * 8);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return answer_ulong(query, CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE: /* the specification ties it to the compiler */
        return answer_uint(query, compiler_is_available());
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
