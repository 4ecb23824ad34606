#include "runtime-loader/gpu/launch.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/gpu/images.h"
#include "runtime-loader/gpu/module.h"
#include "runtime-loader/gpu/replicas.h"
#include "runtime-loader/gpu/svm.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

/* The values follow the arguments. */
struct prepared_launch {
    struct kernel_code code;
    struct ndrange range;
    struct argument arguments[];
};

/* Drivers read a value through its own type. */
static size_t room_for(const struct argument *argument)
{
    const size_t unit = alignof(max_align_t);
    return argument->kind == CONTAINER_ARG_VALUE ? (argument->size + unit - 1) / unit * unit : 0;
}

cl_int gpu_check_argument(struct kernel_code code, cl_uint index, size_t size, const void *value)
{
    struct gpu_link *link = gpu_module_link(code.module);
    gpu_enter(link->gpu);
    pthread_mutex_lock(&link->lock);
    cl_int status = link->gpu->driver->clSetKernelArg(gpu_module_kernel(code), index, size, value);
    pthread_mutex_unlock(&link->lock);
    gpu_leave(link->gpu);
    return status;
}

size_t gpu_launch_size(struct kernel_code code, const struct argument *arguments)
{
    size_t size = sizeof(struct prepared_launch) + alignof(max_align_t);
    for (uint32_t i = 0; i < code.info->arg_count; i++)
        size += sizeof arguments[i] + room_for(&arguments[i]);
    return size;
}

cl_int gpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details)
{
    struct prepared_launch *launch = details;
    launch->code = code;
    launch->range = *range;
    char *value = (char *)(launch->arguments + code.info->arg_count);
    value += -(uintptr_t)value % alignof(max_align_t);
    for (uint32_t i = 0; i < code.info->arg_count; i++) {
        launch->arguments[i] = arguments[i];
        launch->arguments[i].value = NULL;
        if (arguments[i].kind == CONTAINER_ARG_VALUE)
            launch->arguments[i].value = memcpy(value, arguments[i].value, arguments[i].size);
        value += room_for(&arguments[i]);
    }
    return CL_SUCCESS;
}

static cl_int set_argument(struct gpu_link *link, cl_kernel kernel, cl_uint index,
                           const struct argument *argument)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    if (argument->kind == CONTAINER_ARG_VALUE || argument->kind == CONTAINER_ARG_LOCAL)
        return driver->clSetKernelArg(kernel, index, argument->size, argument->value);
    if (argument->kind == CONTAINER_ARG_SAMPLER) {
        cl_sampler sampler = gpu_sampler_for(link, argument->word);
        return sampler ? driver->clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler)
                       : CL_OUT_OF_RESOURCES;
    }
    if (argument->buffer && memory_root(argument->buffer)->svm_link)
        return driver->clSetKernelArgSVMPointer(kernel, index,
                                                argument->buffer->data + argument->word);
    cl_mem handle = argument->buffer ? replicas_handle(argument->buffer, link) : NULL;
    return driver->clSetKernelArg(kernel, index, sizeof(cl_mem), &handle);
}

/* All our kernels of one name share the driver's, so each launch sets every argument. */
static cl_int enqueue(struct gpu_link *link, const struct command *command, cl_event *event)
{
    const struct prepared_launch *launch = command->details;
    cl_uint direct = 0; /* the arguments' uses come first */
    const struct ndrange *range = &launch->range;
    cl_kernel kernel = gpu_module_kernel(launch->code);
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&link->lock);
    for (uint32_t i = 0; i < launch->code.info->arg_count && status == CL_SUCCESS; i++) {
        status = set_argument(link, kernel, i, &launch->arguments[i]);
        direct += launch->arguments[i].buffer != NULL;
    }
    if (status == CL_SUCCESS && direct < command->use_count)
        status = gpu_svm_declare(link, kernel, command->uses + direct, command->use_count - direct);
    if (status == CL_SUCCESS)
        status = link->gpu->driver->clEnqueueNDRangeKernel(
            link->queue, kernel, range->dimensions, range->offset, range->global,
            range->local[0] ? range->local : NULL, 0, NULL, event);
    pthread_mutex_unlock(&link->lock);
    return status;
}

cl_int gpu_launch_run(struct command *command)
{
    const struct prepared_launch *launch = command->details;
    struct gpu_link *link = gpu_module_link(launch->code.module);
    for (cl_uint i = 0; i < command->use_count; i++) {
        cl_mem buffer = command->uses[i].buffer;
        cl_int status = buffer->parent && !buffer->parent->svm_link
                            ? replicas_create_part(buffer, link)
                            : CL_SUCCESS;
        if (status != CL_SUCCESS)
            return status;
    }
    cl_event event = NULL;
    gpu_enter(link->gpu);
    cl_int status = enqueue(link, command, command->may_run_on ? NULL : &event);
    if (!command->may_run_on)
        status = gpu_link_await(link, status, event, &command->duration);
    gpu_leave(link->gpu);
    return status;
}
