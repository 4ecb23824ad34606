/* A driver with one GPU. The name that its file is given makes it misbehave: see `is`. */
#include "runtime-loader/base/opencl.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch dispatch;
static struct {
    const cl_icd_dispatch *dispatch;
} object = {&dispatch};

static int is(const char *name)
{
    Dl_info library;
    return dladdr(&object, &library) && strstr(strrchr(library.dli_fname, '/'), name);
}

__attribute__((constructor)) static void start(void)
{
    puts("a driver's chatter");
    if (is("exits") || (is("fussy") && dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD)))
        exit(EXIT_SUCCESS);
    while (is("hangs"))
        pause();
}

static cl_int answer(const void *value, size_t size, void *out, size_t *out_size)
{
    if (out)
        memcpy(out, value, size);
    if (out_size)
        *out_size = size;
    return CL_SUCCESS;
}

static cl_int answer_text(const char *text, void *out, size_t *out_size)
{
    return answer(text, strlen(text) + 1, out, out_size);
}

static cl_int platform_info(cl_platform_id platform, cl_uint code, size_t room, void *out,
                            size_t *size)
{
    (void)platform;
    (void)room;
    if (code == CL_PLATFORM_EXTENSIONS)
        return answer_text(is("unmarked") ? "" : "cl_khr_icd", out, size);
    if (code == CL_PLATFORM_VERSION)
        return answer_text("OpenCL 1.2", out, size);
    if (code == CL_PLATFORM_NAME && is("strange"))
        return answer_text(
            "<a b=\"c\">&amp;]]> é \x1b[2J \xff \xc0\xaf \xed\xa0\x80 \x9f\xbf\n!\xe2", out, size);
    return code <= CL_PLATFORM_VENDOR || code == CL_PLATFORM_ICD_SUFFIX_KHR
               ? answer_text("Mock", out, size)
               : CL_INVALID_VALUE;
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                         cl_device_id *devices, cl_uint *count)
{
    (void)room;
    if (count)
        *count = (type & CL_DEVICE_TYPE_GPU) != 0;
    if (devices)
        *devices = (cl_device_id)platform;
    return type & CL_DEVICE_TYPE_GPU ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int device_info(cl_device_id device, cl_uint code, size_t room, void *out, size_t *size)
{
    (void)device;
    (void)room;
    static const cl_name_version features[] = {{CL_MAKE_VERSION(3, 0, 1), "__opencl_c_fp64"}};
    switch (code) {
    case CL_DEVICE_NAME:
        return answer_text("Mock device", out, size);
    case CL_DEVICE_TYPE:
        return answer(&(cl_ulong){CL_DEVICE_TYPE_GPU}, sizeof(cl_ulong), out, size);
    case CL_DEVICE_IMAGE_SUPPORT:
        return answer(&(cl_bool){CL_TRUE}, sizeof(cl_bool), out, size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer((size_t[]){64, 32, 1}, 3 * sizeof(size_t), out, size);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return answer(&(cl_ulong){CL_FP_FMA | 1ULL << 40}, sizeof(cl_ulong), out, size);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer(features, sizeof features, out, size);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        if (is("crashes"))
            (void)raise(SIGSEGV);
        return CL_OUT_OF_RESOURCES;
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error)
{
    (void)properties;
    (void)count;
    (void)notify;
    (void)data;
    *error = CL_SUCCESS;
    return (cl_context)devices[0];
}

static cl_int release_context(cl_context context)
{
    return context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

static cl_int image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                            cl_uint room, cl_image_format *formats, cl_uint *count)
{
    (void)context;
    static const cl_image_format all[] = {{CL_RGBA, CL_FLOAT}, {CL_R, 0x1234}};
    if (count)
        *count = type == CL_MEM_OBJECT_IMAGE2D ? 1 + (flags == CL_MEM_READ_ONLY) : 0;
    return answer(all, room * sizeof *all, formats, NULL);
}

static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = device_ids,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clReleaseContext = release_context,
    .clGetSupportedImageFormats = image_formats,
};

static cl_int platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (count)
        *count = !is("idle");
    if (room)
        *platforms = (cl_platform_id)&object;
    return is("idle") ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)platform_ids : NULL;
}
