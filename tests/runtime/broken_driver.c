/* A driver with a platform for each way of being useless. */
#include "runtime-loader/base/opencl.h"

#include <string.h>

struct handle {
    const cl_icd_dispatch *dispatch;
};

/* For the test to read. */
int broken_driver_reentries; // NOLINT(misc-use-internal-linkage)

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_ret)
{
    (void)platform;
    (void)name;
    if (size_ret)
        *size_ret = sizeof "broken";
    if (value && size >= sizeof "broken")
        memcpy(value, "broken", sizeof "broken");
    return CL_SUCCESS;
}

static const cl_icd_dispatch empty;
static const struct handle without_table = {NULL}, without_functions = {&empty};

static cl_int list_bad_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                               cl_device_id *devices, cl_uint *count)
{
    (void)platform;
    (void)type;
    const void *bad[] = {NULL, &without_table, &without_functions};
    if (room >= 3)
        memcpy(devices, bad, sizeof bad);
    *count = 1000;
    return CL_SUCCESS;
}

/* Like a driver that gathers the devices of every platform that the loader knows. */
static cl_int list_loaders_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                   cl_device_id *devices, cl_uint *count)
{
    broken_driver_reentries++;
    clGetPlatformIDs(1, &platform, NULL);
    return clGetDeviceIDs(platform, type, room, devices, count);
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    static const cl_icd_dispatch tables[] = {
        {.clGetPlatformInfo = get_platform_info, .clGetDeviceIDs = list_bad_devices},
        {.clGetPlatformInfo = get_platform_info, .clGetDeviceIDs = list_loaders_devices}};
    static const struct handle with_bad_devices = {&tables[0]}, wrapper = {&tables[1]};
    const void *all[] = {NULL, &without_table, &without_functions, &with_bad_devices, &wrapper};
    if (room >= 5)
        memcpy(platforms, all, sizeof all);
    if (count)
        *count = 5;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
