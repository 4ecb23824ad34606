/* A driver is never closed, even a useless one: it may have started threads or set exit handlers.
 */
#include "runtime-loader/gpu/drivers.h"

#include "runtime-loader/base/bytes.h"
#include "runtime-loader/core/platform.h"
#include "runtime-loader/gpu/device.h"
#include "runtime-loader/gpu/query.h"
#include "support/standard_files.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    void *(*look_up)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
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

/* The file's first line names a library. */
static void add_icd_file(const char *path)
{
    struct bytes text = {0};
    if (bytes_read_file(&text, path)) {
        size_t length = strcspn(text.data, "\n");
        while (length > 0 && isspace((unsigned char)text.data[length - 1]))
            length--;
        text.data[length] = '\0';
        if (length > 0)
            add_driver(text.data);
    }
    bytes_free(&text);
}

static int is_icd_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

static void search(void)
{
    const char *vendors = secure_getenv("IOC_GPU_VENDORS");
    if (!vendors)
        vendors = "/etc/OpenCL/vendors";
    standard_files_reserve(); /* for the files that the drivers open, too */
    struct dirent **entries = NULL;
    int count = vendors[0] ? scandir(vendors, &entries, is_icd_file, alphasort) : 0;
    if (count < 0 && errno == ENOTDIR)
        add_icd_file(vendors);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", vendors, entries[i]->d_name) < (int)sizeof path)
            add_icd_file(path);
        free(entries[i]);
    }
    free(entries);
    standard_files_release();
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
