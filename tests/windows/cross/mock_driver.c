/* A driver with one GPU. Both it and the platform are named after the library's file. */
#include "runtime-loader/base/opencl.h"

#include <string.h>
#include <windows.h>

static cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (size_ret)
        *size_ret = size;
    if (value)
        memcpy(value, data, size < room ? size : room);
    return CL_SUCCESS;
}

static cl_int answer_name(size_t room, void *value, size_t *size_ret)
{
    extern IMAGE_DOS_HEADER __ImageBase;
    char path[MAX_PATH];
    GetModuleFileNameA((HMODULE)&__ImageBase, path, sizeof path);
    const char *name = strrchr(path, '\\') + 1;
    return answer(name, strlen(name) + 1, room, value, size_ret);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                            void *value, size_t *size_ret)
{
    if (name == CL_PLATFORM_EXTENSIONS)
        return answer("cl_khr_icd", sizeof "cl_khr_icd", room, value, size_ret);
    return answer_name(room, value, size_ret);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size_ret)
{
    static const char version[] = "OpenCL 1.2 mock";
    if (name == CL_DEVICE_NAME)
        return answer_name(room, value, size_ret);
    if (name == CL_DEVICE_VERSION)
        return answer(version, sizeof version, room, value, size_ret);
    cl_ulong number = name == CL_DEVICE_TYPE           ? CL_DEVICE_TYPE_GPU
                      : name == CL_DEVICE_ADDRESS_BITS ? 64
                                                       : 256;
    return answer((cl_ulong[]){number, number, number}, room && room < 24 ? room : 24, room, value,
                  size_ret);
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *count)
{
    if (!(type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    if (room)
        *devices = (cl_device_id)platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

/* Stands for every other entry point. */
static void *do_nothing(void)
{
    return NULL;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    static cl_icd_dispatch table, *handle = &table;
    for (size_t i = 0; i < sizeof table / sizeof(void *); i++)
        ((void **)&table)[i] = do_nothing;
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceIDs = list_devices;
    table.clGetDeviceInfo = device_info;
    if (room)
        *platforms = (cl_platform_id)&handle;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
