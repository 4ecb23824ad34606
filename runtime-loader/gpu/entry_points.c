/* With cl_khr_icd 2.0, an object's table may hold only a tag, and the functions are asked for by
 * name. The data that such a loader hangs on each object is left to the application's loader. */
#include "runtime-loader/gpu/entry_points.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TAG (sizeof(intptr_t) == 8 ? (intptr_t)0x4F50454E434C3331 : (intptr_t)0x434C3331)

#define NEEDED(name) {#name, offsetof(cl_icd_dispatch, name), true}
#define WELCOME(name) {#name, offsetof(cl_icd_dispatch, name), false}
static const struct {
    const char *name;
    size_t offset;
    bool is_needed;
} entry_points[] = {
    NEEDED(clBuildProgram),
    NEEDED(clCreateBuffer),
    NEEDED(clCreateCommandQueue),
    NEEDED(clCreateContext),
    NEEDED(clCreateKernel),
    NEEDED(clCreateProgramWithBinary),
    NEEDED(clCreateProgramWithSource),
    NEEDED(clCreateSubBuffer),
    NEEDED(clEnqueueCopyBuffer),
    NEEDED(clEnqueueCopyBufferRect),
    NEEDED(clEnqueueFillBuffer),
    NEEDED(clEnqueueNDRangeKernel),
    NEEDED(clEnqueueReadBuffer),
    NEEDED(clEnqueueReadBufferRect),
    NEEDED(clEnqueueWriteBuffer),
    NEEDED(clEnqueueWriteBufferRect),
    NEEDED(clFinish),
    NEEDED(clGetDeviceInfo),
    NEEDED(clGetEventInfo),
    NEEDED(clGetEventProfilingInfo),
    NEEDED(clGetKernelArgInfo),
    NEEDED(clGetKernelInfo),
    NEEDED(clGetKernelWorkGroupInfo),
    NEEDED(clGetProgramBuildInfo),
    NEEDED(clGetProgramInfo),
    NEEDED(clReleaseCommandQueue),
    NEEDED(clReleaseContext),
    NEEDED(clReleaseEvent),
    NEEDED(clReleaseKernel),
    NEEDED(clReleaseMemObject),
    NEEDED(clReleaseProgram),
    NEEDED(clSetKernelArg),
    WELCOME(clCreateImage),
    WELCOME(clCreateSampler),
    WELCOME(clReleaseSampler),
    WELCOME(clGetSupportedImageFormats),
    WELCOME(clEnqueueReadImage),
    WELCOME(clEnqueueWriteImage),
    WELCOME(clEnqueueCopyImage),
    WELCOME(clEnqueueCopyImageToBuffer),
    WELCOME(clEnqueueCopyBufferToImage),
    WELCOME(clSVMAlloc),
    WELCOME(clSVMFree),
    WELCOME(clEnqueueSVMMap),
    WELCOME(clEnqueueSVMUnmap),
    WELCOME(clSetKernelArgSVMPointer),
    WELCOME(clSetKernelExecInfo),
    WELCOME(clGetKernelSubGroupInfo),
    WELCOME(clCreateProgramWithIL),
    WELCOME(clCreateFromGLBuffer),
    WELCOME(clCreateFromGLRenderbuffer),
    WELCOME(clCreateFromGLTexture),
    WELCOME(clEnqueueAcquireGLObjects),
    WELCOME(clEnqueueReleaseGLObjects),
    WELCOME(clGetGLContextInfoKHR),
    WELCOME(clGetImageInfo),
    WELCOME(clGetDeviceIDs),
    WELCOME(clGetExtensionFunctionAddressForPlatform),
    WELCOME(clGetPlatformInfo),
};

/* They last as long as the process. */
static struct filled_table {
    struct filled_table *next;
    const cl_icd_dispatch *tagged;
    cl_icd_dispatch functions;
} *_Atomic filled_tables;

static bool is_tagged(const cl_icd_dispatch *table)
{
    return table && (intptr_t)table->clGetPlatformIDs == TAG;
}

const cl_icd_dispatch *driver_of(const void *handle)
{
    const cl_icd_dispatch *own = *(const cl_icd_dispatch *const *)handle;
    for (const struct filled_table *table = filled_tables; table; table = table->next)
        if (table->tagged == own)
            return &table->functions;
    return own;
}

void driver_ask_for_entry_points(cl_platform_id platform, void *(*look_up)(const char *name))
{
    const cl_icd_dispatch *own = driver_of(platform);
    void *(*find)(cl_platform_id, const char *) =
        is_tagged(own) ? look_up("clIcdGetFunctionAddressForPlatformKHR") : NULL;
    struct filled_table *table = find ? calloc(1, sizeof *table) : NULL;
    if (!table)
        return;
    for (size_t i = 0; i < sizeof entry_points / sizeof entry_points[0]; i++) {
        void *function = find(platform, entry_points[i].name);
        memcpy((char *)&table->functions + entry_points[i].offset, (void *)&function,
               sizeof function);
    }
    table->tagged = own;
    table->next = filled_tables;
    filled_tables = table;
}

bool driver_has_entry_points(const cl_icd_dispatch *driver)
{
    for (size_t i = 0; i < sizeof entry_points / sizeof entry_points[0]; i++)
        if (entry_points[i].is_needed &&
            !*(void *const *)((const char *)driver + entry_points[i].offset))
            return false;
    return true;
}
