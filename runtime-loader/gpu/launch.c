#include "runtime-loader/gpu/launch.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/core/queue.h"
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
    struct tuning *tuning; /* NULL unless it wants this launch timed */
    bool is_tuned;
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
    struct tuning *tuning = gpu_module_tuning(code);
    struct tuning_choice choice =
        tuning ? tuning_choose(tuning, arguments) : (struct tuning_choice){.code = code};
    launch->code = choice.code;
    launch->tuning = choice.is_timed ? tuning : NULL;
    launch->is_tuned = choice.is_tuned;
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

/* `handle` is room for the driver's, to which the result points. An SVM pointer has no size. */
static struct form_argument translate(struct gpu_link *link, const struct argument *argument,
                                      void **handle)
{
    cl_mem buffer = argument->buffer;
    if (argument->kind == CONTAINER_ARG_VALUE || argument->kind == CONTAINER_ARG_LOCAL)
        return (struct form_argument){.size = argument->size, .value = argument->value};
    if (buffer && memory_root(buffer)->svm_link)
        return (struct form_argument){.value = buffer->data + argument->word};
    struct form_argument result = {.size = sizeof *handle, .value = (void *)handle};
    *handle =
        argument->kind == CONTAINER_ARG_SAMPLER ? gpu_sampler_for(link, argument->word) : NULL;
    if (buffer) {
        *handle = replicas_handle(buffer, link);
        result.owner = memory_root(buffer);
        result.start = buffer->origin;
        result.end = buffer->origin + buffer->size;
    }
    return result;
}

/* All our kernels of one name share the driver's, so each launch sets every argument. */
static cl_int enqueue(struct gpu_link *link, const struct command *command, cl_event *event)
{
    const struct prepared_launch *launch = command->details;
    const cl_icd_dispatch *driver = link->gpu->driver;
    const uint32_t count = launch->code.info->arg_count;
    struct form_argument arguments[count + 1];
    void *handles[count + 1];
    struct form_launch request = {launch->code.info, gpu_module_kernel(launch->code),
                                  arguments,         &launch->range,
                                  link->queue,       .event = event};
    cl_uint direct = 0; /* the arguments' uses come first */
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&link->lock);
    for (uint32_t i = 0; i < count && status == CL_SUCCESS; i++) {
        const struct argument *given = &launch->arguments[i];
        struct form_argument own = arguments[i] = translate(link, given, &handles[i]);
        direct += given->buffer != NULL;
        if (given->buffer && !own.size) {
            status = driver->clSetKernelArgSVMPointer(request.kernel, i, own.value);
            request.arguments = NULL;
        } else if (given->kind == CONTAINER_ARG_SAMPLER && !handles[i]) {
            status = CL_OUT_OF_RESOURCES;
        } else {
            status = driver->clSetKernelArg(request.kernel, i, own.size, own.value);
        }
    }
    if (status == CL_SUCCESS && direct < command->use_count)
        status = gpu_svm_declare(link, request.kernel, command->uses + direct,
                                 command->use_count - direct);
    if (status == CL_SUCCESS)
        status = gpu_forms_enqueue(gpu_module_forms(launch->code.module), &request);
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
    /* An event costs NVIDIA's driver microseconds, and its clFinish reports a kernel's fault. */
    bool runs_on = command->may_run_on && !launch->tuning;
    bool needs_event = !runs_on && (command->queue->properties & CL_QUEUE_PROFILING_ENABLE ||
                                    launch->tuning || link->gpu->arch.vendor != GPU_NVIDIA);
    cl_event event = NULL;
    gpu_enter(link->gpu);
    cl_int status = enqueue(link, command, needs_event ? &event : NULL);
    if (runs_on)
        link->left_running++;
    else
        status = gpu_link_await(link, link->queue, status, event, &command->duration);
    gpu_leave(link->gpu);
    const size_t *global = launch->range.global;
    if (launch->tuning && status == CL_SUCCESS)
        tuning_record(launch->tuning, launch->is_tuned, global[0] * global[1] * global[2],
                      command->duration);
    return status;
}
