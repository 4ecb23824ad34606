#include "runtime-loader/api/event.h"
#include "runtime-loader/api/kernel.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/cpu/launch.h"
#include "runtime-loader/sched/schedule.h"

static bool is_empty(const struct ndrange *range)
{
    return !range->global[0] || !range->global[1] || !range->global[2];
}

/* With no sizes, the range is empty. */
static cl_int resolve_global(const size_t *offset, const size_t *global, struct ndrange *range)
{
    if (range->dimensions < 1 || range->dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    size_t items = 1;
    bool overflows = false;
    for (cl_uint i = 0; global && i < 3; i++) {
        range->global[i] = i < range->dimensions ? global[i] : 1;
        range->offset[i] = i < range->dimensions && offset ? offset[i] : 0;
        overflows |= __builtin_mul_overflow(items, range->global[i], &items);
        if (range->offset[i] > SIZE_MAX - range->global[i])
            return CL_INVALID_GLOBAL_OFFSET;
    }
    return overflows && !is_empty(range) ? CL_INVALID_GLOBAL_WORK_SIZE : CL_SUCCESS;
}

static cl_int resolve_local(const size_t *local, cl_device_id device, struct kernel_code code,
                            struct ndrange *range)
{
    const uint32_t *required = code.info->required_group_size;
    const size_t by_default[3] = {required[0], required[1], required[2]};
    if (!local && !required[0])
        return CL_SUCCESS;
    if (!local)
        local = by_default;

    size_t items = 1;
    for (cl_uint i = 0; i < 3; i++) {
        size_t size = i < range->dimensions ? local[i] : 1;
        if (size > device->max_item_sizes[i])
            return CL_INVALID_WORK_ITEM_SIZE;
        if (size == 0 || (required[0] && size != required[i]) ||
            (range->global[i] % size != 0 && !code.module->allows_non_uniform_groups))
            return CL_INVALID_WORK_GROUP_SIZE;
        range->local[i] = size;
        items *= size;
    }
    size_t limit =
        device->understates_kernel_limit ? device->max_group_size : code.info->max_group_size;
    return items <= limit ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE;
}

static cl_int find_code(cl_command_queue queue, cl_kernel kernel, struct kernel_code *code)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    *code = kernel_code_for(kernel, queue->device);
    return code->module ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
}

static cl_int hold_queue(cl_event event, cl_command_queue queue)
{
    if (!live_hold(queue, OBJECT_QUEUE))
        return CL_INVALID_KERNEL_ARGS;
    event->held[event->held_count++] = queue;
    return queue->context == event->context ? CL_SUCCESS : CL_INVALID_KERNEL_ARGS;
}

static cl_int hold_argument(cl_event event, const struct argument *argument)
{
    cl_mem memory = argument->buffer;
    if (argument->kind == ARG_UNKNOWN)
        return CL_INVALID_KERNEL_ARGS;
    if (argument->kind == CONTAINER_ARG_QUEUE)
        return hold_queue(event, argument->queue);
    if (argument->kind == CONTAINER_ARG_SAMPLER)
        return event->command.queue->device->has_images
                   ? CL_SUCCESS
                   : memory_require_cpu(event->command.queue, "samplers");
    if (!memory && argument->word && argument->may_be_bare)
        return memory_require_cpu(event->command.queue, "pointers to the host's memory");
    if (!memory && argument->word) {
        context_report(event->context, "a kernel's pointer argument is not from clSVMAlloc");
        return CL_INVALID_OPERATION;
    }
    if (!memory)
        return CL_SUCCESS;

    /* It may have been released since it was set, and another object may have its handle. */
    if (!live_hold(memory, OBJECT_BUFFER))
        return CL_INVALID_KERNEL_ARGS;
    event->held[event->held_count++] = memory;
    bool suits = memory->context == event->context && argument->word <= memory->size &&
                 memory_is_image(memory) == (argument->kind == CONTAINER_ARG_IMAGE) &&
                 memory_is_pipe(memory) == (argument->kind == CONTAINER_ARG_PIPE);
    return suits ? CL_SUCCESS : CL_INVALID_KERNEL_ARGS;
}

static cl_int hold_arguments(cl_event event, cl_kernel kernel)
{
    cl_int status = CL_SUCCESS;
    event_hold(event, kernel);
    for (uint32_t i = 0; i < kernel->info->arg_count && status == CL_SUCCESS; i++)
        status = hold_argument(event, &kernel->arguments[i]);
    return status;
}

/* `const` is no evidence, since it may be cast away. To write to read-only or `constant` memory is
 * undefined, but programs do it, so even those are not believed against a write that was seen. */
static bool only_reads(const struct container_arg *arg, cl_mem buffer)
{
    if ((arg->use & CONTAINER_USE_WRITE) || arg->kind == CONTAINER_ARG_PIPE)
        return false;
    bool is_proved = (arg->use & CONTAINER_USE_KNOWN) && !(arg->use & CONTAINER_USE_ESCAPE);
    return is_proved || (buffer->flags & CL_MEM_READ_ONLY) || arg->kind == CONTAINER_ARG_CONSTANT ||
           arg->access == CONTAINER_ACCESS_READ;
}

/* A buffer had only to suit one of the context's devices when it was made. */
static cl_int note_uses(cl_event event, cl_kernel kernel, const struct container_kernel *info)
{
    cl_device_id device = event->command.queue->device;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        cl_mem buffer = kernel->arguments[i].buffer;
        if (!buffer)
            continue;
        cl_int status = memory_check_device(buffer, event->command.queue);
        if (status != CL_SUCCESS)
            return status;
        if (buffer->associated &&
            (buffer->origin - buffer->associated->origin) % device->buffer_alignment != 0)
            return CL_MISALIGNED_SUB_BUFFER_OFFSET;
        if (device->type == CL_DEVICE_TYPE_GPU &&
            memory_root(buffer)->size > device->max_buffer_size)
            return CL_MEM_OBJECT_ALLOCATION_FAILURE;
        enum access access = only_reads(&info->args[i], buffer) ? ACCESS_READ : ACCESS_MODIFY;
        event_note_use(event, (struct use){buffer, 0, buffer->size, access});
    }
    return CL_SUCCESS;
}

static cl_int note_reached(cl_event event, cl_kernel kernel)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0, offset; i < kernel->reached_count && status == CL_SUCCESS; i++) {
        cl_mem memory = svm_hold(event->context, kernel->reached[i], &offset);
        if (!memory)
            continue;
        event->held[event->held_count++] = memory;
        event_note_use(event, (struct use){memory, 0, memory->size, ACCESS_MODIFY});
        status = memory_check_device(memory, event->command.queue);
    }
    return status;
}

static cl_int submit_launch(const struct request *request, cl_kernel kernel,
                            struct kernel_code code, const struct ndrange *range)
{
    cl_device_id device = request->queue->device;
    cl_event event = event_create(request, is_empty(range) ? COMMAND_ORDER_ONLY : COMMAND_LAUNCH,
                                  device->ops->launch_size(code, kernel->arguments),
                                  code.info->arg_count + kernel->reached_count + 1);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = hold_arguments(event, kernel);
    if (status == CL_SUCCESS && event->command.uses)
        status = note_uses(event, kernel, code.info);
    if (status == CL_SUCCESS)
        status = note_reached(event, kernel);
    if (status == CL_SUCCESS && kernel_local_size(kernel, code.info) > device->local_memory_size)
        status = CL_OUT_OF_RESOURCES;
    if (status == CL_SUCCESS && !is_empty(range))
        status =
            device->ops->prepare_launch(code, kernel->arguments, range, event->command.details);
    if (status == CL_SUCCESS)
        return schedule_submit(request, event);
    event_discard(event);
    return status;
}

static cl_int enqueue_launch(struct request request, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local)
{
    struct kernel_code code;
    struct ndrange range = {.dimensions = dimensions};
    cl_int status = request_check(&request);
    if (status == CL_SUCCESS)
        status = find_code(request.queue, kernel, &code);
    if (status == CL_SUCCESS)
        status = resolve_global(offset, global, &range);
    if (status == CL_SUCCESS && !is_empty(&range))
        status = resolve_local(local, request.queue->device, code, &range);
    return status == CL_SUCCESS ? submit_launch(&request, kernel, code, &range) : status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return enqueue_launch(
        request_of(queue, CL_COMMAND_NDRANGE_KERNEL, false, num_events, wait_list, event), kernel,
        work_dim, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_events,
                     const cl_event *wait_list, cl_event *event)
{
    const size_t one = 1;
    return enqueue_launch(request_of(queue, CL_COMMAND_TASK, false, num_events, wait_list, event),
                          kernel, 1, NULL, &one, &one);
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel,
                                            cl_uint work_dim, const size_t *offset,
                                            const size_t *global, size_t *suggested)
{
    struct kernel_code code;
    struct ndrange range = {.dimensions = work_dim};
    cl_int status = queue_is_on_host(queue) ? memory_require_cpu(queue, "suggested local sizes")
                                            : CL_INVALID_COMMAND_QUEUE;
    if (status == CL_SUCCESS)
        status = find_code(queue, kernel, &code);
    if (status == CL_SUCCESS)
        status = resolve_global(offset, global, &range);
    if (status == CL_SUCCESS)
        status = is_empty(&range) ? CL_INVALID_GLOBAL_WORK_SIZE
                                  : resolve_local(NULL, queue->device, code, &range);
    for (uint32_t i = 0; status == CL_SUCCESS && i < code.info->arg_count; i++) {
        if (kernel->arguments[i].kind == ARG_UNKNOWN)
            status = CL_INVALID_KERNEL_ARGS;
    }
    if (status != CL_SUCCESS || !suggested)
        return status == CL_SUCCESS ? CL_INVALID_VALUE : status;

    size_t local[3];
    cpu_launch_choose_groups(code, kernel->arguments, kernel_local_size(kernel, code.info) > 0,
                             &range, local);
    for (cl_uint i = 0; i < work_dim; i++)
        suggested[i] = range.local[i] ? range.local[i] : local[i];
    return CL_SUCCESS;
}
