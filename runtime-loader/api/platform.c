#include "runtime-loader/api/platform.h"

#include "runtime-loader/api/census.h"
#include "runtime-loader/api/command_buffer.h"
#include "runtime-loader/core/names.h"
#include "runtime-loader/source/packs.h"

#include <string.h>

struct _cl_platform_id { // NOLINT(bugprone-reserved-identifier)
    struct object object;
};

cl_platform_id platform_get(void)
{
    static struct _cl_platform_id platform = {
        {.dispatch = &api_dispatch.table, .kind = OBJECT_PLATFORM}};
    return &platform;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms ? num_entries == 0 : !num_platforms)
        return CL_INVALID_VALUE;
    if (platforms)
        platforms[0] = platform_get();
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                              cl_uint *num_platforms)
{
    census_expect(CALLER);
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *size_ret)
{
    if (platform && platform != platform_get())
        return CL_INVALID_PLATFORM;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return answer_string(query, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_string(query, platform_version());
    case CL_PLATFORM_NAME:
        return answer_string(query, "ioc");
    case CL_PLATFORM_VENDOR:
        return answer_string(query, PLATFORM_VENDOR);
    case CL_PLATFORM_EXTENSIONS:
        return answer_string(query, PLATFORM_EXTENSIONS);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_versioned_names(query, PLATFORM_EXTENSIONS, EXTENSION_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return answer_uint(query, platform_numeric_version());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return answer_ulong(query, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_string(query, "IOC");
    default:
        return CL_INVALID_VALUE;
    }
}

static void *find_function(const struct extension_function *table, const char *name)
{
    while (table->name && !(name && strcmp(name, table->name) == 0))
        table++;
    return table->address;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    static const struct extension_function functions[] = {
        {"clCreateCommandQueueWithPropertiesKHR", (void *)clCreateCommandQueueWithProperties},
        {"clCreateProgramWithILKHR", (void *)clCreateProgramWithIL},
        {"clCreateSubDevicesEXT", (void *)clCreateSubDevicesEXT},
        {"clGetGLContextInfoKHR", (void *)clGetGLContextInfoKHR},
        {"clCreateEventFromGLsyncKHR", (void *)clCreateEventFromGLsyncKHR},
        {"clCreateFromGLBuffer", (void *)clCreateFromGLBuffer},
        {"clCreateFromGLRenderbuffer", (void *)clCreateFromGLRenderbuffer},
        {"clCreateFromGLTexture", (void *)clCreateFromGLTexture},
        {"clCreateFromGLTexture2D", (void *)clCreateFromGLTexture2D},
        {"clCreateFromGLTexture3D", (void *)clCreateFromGLTexture3D},
        {"clEnqueueAcquireGLObjects", (void *)clEnqueueAcquireGLObjects},
        {"clEnqueueReleaseGLObjects", (void *)clEnqueueReleaseGLObjects},
        {"clGetGLObjectInfo", (void *)clGetGLObjectInfo},
        {"clGetGLTextureInfo", (void *)clGetGLTextureInfo},
        {"clGetKernelSuggestedLocalWorkSizeKHR", (void *)clGetKernelSuggestedLocalWorkSizeKHR},
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {PACKS_REGISTER_NAME, (void *)packs_register},
        {"clReleaseDeviceEXT", (void *)clReleaseDevice},
        {"clRetainDeviceEXT", (void *)clRetainDevice},

        {"clCreateCommandBufferKHR", (void *)command_buffer_create},
        {"clEnqueueCommandBufferKHR", (void *)command_buffer_enqueue},
        {"clFinalizeCommandBufferKHR", (void *)command_buffer_finalize},
        {"clGetCommandBufferInfoKHR", (void *)command_buffer_get_info},
        {"clReleaseCommandBufferKHR", (void *)command_buffer_release},
        {"clRetainCommandBufferKHR", (void *)command_buffer_retain},

        {"clDeviceMemAllocINTEL", (void *)clDeviceMemAllocINTEL},
        {"clEnqueueMemAdviseINTEL", (void *)clEnqueueMemAdviseINTEL},
        {"clEnqueueMemFillINTEL", (void *)clEnqueueMemFillINTEL},
        {"clEnqueueMemcpyINTEL", (void *)clEnqueueMemcpyINTEL},
        {"clEnqueueMemsetINTEL", (void *)clEnqueueMemsetINTEL},
        {"clEnqueueMigrateMemINTEL", (void *)clEnqueueMigrateMemINTEL},
        {"clGetMemAllocInfoINTEL", (void *)clGetMemAllocInfoINTEL},
        {"clHostMemAllocINTEL", (void *)clHostMemAllocINTEL},
        {"clMemBlockingFreeINTEL", (void *)clMemBlockingFreeINTEL},
        {"clMemFreeINTEL", (void *)clMemFreeINTEL},
        {"clSetKernelArgMemPointerINTEL", (void *)clSetKernelArgMemPointerINTEL},
        {"clSharedMemAllocINTEL", (void *)clSharedMemAllocINTEL},
        {0},
    };
    void *address = find_function(functions, name);
    return address ? address : find_function(command_buffer_recorders, name);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == platform_get() ? clGetExtensionFunctionAddress(name) : NULL;
}

/* The compiler is another process, so there is never anything to unload. */
cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == platform_get() ? CL_SUCCESS : CL_INVALID_PLATFORM;
}
