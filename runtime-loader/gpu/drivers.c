/* A driver is never closed, even a useless one: it may have started threads or set exit handlers.
 */
#include "runtime-loader/gpu/drivers.h"

#include "runtime-loader/core/platform.h"
#include "runtime-loader/gpu/device.h"
#include "runtime-loader/gpu/query.h"
#include "runtime-loader/system/drivers.h"

#include <string.h>

enum {
    MAX_PLATFORMS = 16
};

static cl_device_id found[MAX_GPUS];
static cl_uint found_count;
static _Thread_local bool is_searching;

static bool is_known(cl_device_id handle)
{
    for (cl_uint i = 0; i < found_count; i++) {
        if (gpu_of(found[i])->handle == handle)
            return true;
    }
    return false;
}

/* Asking a copy of this runtime for its GPUs would start another search. */
static bool is_another_vendors(cl_platform_id platform)
{
    const cl_icd_dispatch *driver = platform ? driver_of(platform) : NULL;
    char vendor[1024] = "";
    return driver && driver->clGetPlatformInfo && driver->clGetDeviceIDs &&
           driver->clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor - 1, vendor,
                                     NULL) == CL_SUCCESS &&
           strcmp(vendor, PLATFORM_VENDOR) != 0;
}

static void add_platform(cl_platform_id platform)
{
    cl_device_id handles[MAX_GPUS] = {0};
    cl_uint count = 0;
    if (!is_another_vendors(platform) ||
        driver_of(platform)->clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, MAX_GPUS, handles,
                                            &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MAX_GPUS && found_count < MAX_GPUS; i++) {
        if (!handles[i] || is_known(handles[i]))
            continue;
        found[found_count] = gpu_device_create(platform, handles[i]);
        found_count += found[found_count] != NULL;
    }
}

static void add_driver(const char *name)
{
    void *library = shared_library_open(name);
    if (!library)
        return;
    void *(*look_up)(const char *) =
        shared_library_symbol(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platforms[MAX_PLATFORMS] = {0};
    cl_uint count = 0;
    if (!list || list(0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    if (list(count, platforms, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        if (platforms[i])
            driver_ask_for_entry_points(platforms[i], look_up);
        add_platform(platforms[i]);
    }
}

static void search(void)
{
    drivers_list(add_driver);
}

const cl_device_id *gpu_devices(cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *count = 0;
    /* A driver that wraps other platforms may ask ours for its GPUs while we are opening it. */
    if (!is_searching) {
        is_searching = true;
        pthread_once(&once, search);
        is_searching = false;
        *count = found_count;
    }
    return found;
}
