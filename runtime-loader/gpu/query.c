#include "runtime-loader/gpu/query.h"

#include <stdlib.h>
#include <string.h>

cl_ulong driver_device_number(cl_device_id device, cl_device_info name)
{
    /* A narrower answer fills the low bytes. */
    cl_ulong value = 0;
    cl_int status = driver_of(device)->clGetDeviceInfo(device, name, sizeof value, &value, NULL);
    return status == CL_SUCCESS ? value : 0;
}

char *driver_device_text(cl_device_id device, cl_device_info name)
{
    size_t size = 0;
    if (driver_of(device)->clGetDeviceInfo(device, name, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *text = calloc(1, size + 1);
    if (text && driver_of(device)->clGetDeviceInfo(device, name, size, text, NULL) == CL_SUCCESS)
        return text;
    free(text);
    return NULL;
}

bool driver_has_extension(cl_device_id device, const char *name)
{
    char *list = driver_device_text(device, CL_DEVICE_EXTENSIONS), *rest = list;
    bool found = false;
    while (rest && !found)
        found = strcmp(strsep(&rest, " "), name) == 0;
    free(list);
    return found;
}

bool driver_has_version(cl_device_id device, const char *wanted)
{
    char *version = driver_device_text(device, CL_DEVICE_VERSION);
    bool has = version && strncmp(version, "OpenCL ", 7) == 0 && strcmp(version + 7, wanted) >= 0;
    free(version);
    return has;
}

bool gpu_log_is_on(void)
{
    const char *setting = secure_getenv("IOC_GPU_LOG");
    return setting && *setting && strcmp(setting, "0") != 0;
}
