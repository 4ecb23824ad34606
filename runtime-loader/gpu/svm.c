#include "runtime-loader/gpu/svm.h"

#include "container/cpu_abi.h"
#include "runtime-loader/core/memory.h"
#include "runtime-loader/gpu/query.h"

#include <stdlib.h>

/* The CPU's code may read a little past either end of any memory. */
enum {
    MARGIN = CPU_ALIGNMENT
};

/* A driver that answers the query has OpenCL 2.0's table of functions. */
bool gpu_svm_is_offered(const struct gpu *gpu)
{
    const cl_icd_dispatch *driver = gpu->driver;
    return (driver_device_number(gpu->handle, CL_DEVICE_SVM_CAPABILITIES) &
            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) &&
           driver->clSVMAlloc && driver->clSVMFree && driver->clEnqueueSVMMap &&
           driver->clEnqueueSVMUnmap && driver->clSetKernelArgSVMPointer &&
           driver->clSetKernelExecInfo;
}

static cl_int move(cl_mem memory, bool to_host)
{
    const struct gpu_link *link = memory->svm_link;
    const cl_icd_dispatch *driver = link->gpu->driver;
    char *start = memory->data - MARGIN;
    cl_event event = NULL;
    gpu_enter(link->gpu);
    cl_int status =
        to_host ? driver->clEnqueueSVMMap(link->queue, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, start,
                                          MARGIN + memory->size + MARGIN, 0, NULL, &event)
                : driver->clEnqueueSVMUnmap(link->queue, start, 0, NULL, &event);
    status = gpu_link_await(link, link->queue, status, event, NULL);
    gpu_leave(link->gpu);
    return status;
}

cl_int gpu_svm_map(cl_mem memory)
{
    return move(memory, true);
}

cl_int gpu_svm_unmap(cl_mem memory)
{
    return move(memory, false);
}

bool gpu_svm_allocate(cl_mem memory)
{
    cl_context context = memory->context;
    struct gpu_link *link = NULL;
    for (cl_uint i = 0; i < context->device_count && !link; i++)
        if (context->links[i].gpu && context->devices[i]->has_svm &&
            gpu_link_open(context, context->devices[i], &link) != CL_SUCCESS)
            return false;
    if (!link)
        return false;
    gpu_enter(link->gpu);
    char *start = link->gpu->driver->clSVMAlloc(link->context, CL_MEM_READ_WRITE,
                                                MARGIN + memory->size + MARGIN, 0);
    gpu_leave(link->gpu);
    if (!start)
        return false;
    memory->data = start + MARGIN;
    memory->svm_link = link;
    if (gpu_svm_map(memory) != CL_SUCCESS)
        gpu_svm_free(memory);
    return memory->svm_link;
}

void gpu_svm_free(cl_mem memory)
{
    const struct gpu_link *link = memory->svm_link;
    gpu_enter(link->gpu);
    link->gpu->driver->clFinish(link->queue);
    link->gpu->driver->clSVMFree(link->context, memory->data - MARGIN);
    gpu_leave(link->gpu);
    memory->svm_link = NULL;
}

cl_int gpu_svm_declare(const struct gpu_link *link, cl_kernel kernel, const struct use *uses,
                       cl_uint count)
{
    void **pointers = calloc(count, sizeof *pointers);
    if (!pointers)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++)
        pointers[i] = uses[i].buffer->data;
    cl_int status = link->gpu->driver->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                           count * sizeof *pointers, pointers);
    free(pointers);
    return status;
}
