/* A command buffer keeps commands that were checked and prepared when they were recorded. To a
 * queue, running them all is one command. They run in the order of their recording, which suits any
 * sync points, since a command can wait only for earlier ones. */
#include "runtime-loader/api/command_buffer.h"

#include "runtime-loader/api/event.h"
#include "runtime-loader/sched/schedule.h"

#include <stdlib.h>

struct replay {
    struct call call;
    cl_command_buffer_khr buffer;
};

static cl_event nth_command(cl_command_buffer_khr buffer, size_t n)
{
    return ((cl_event *)buffer->commands.data)[n];
}

static void destroy_buffer(void *self)
{
    cl_command_buffer_khr buffer = self;
    for (size_t i = 0; i < command_buffer_count(buffer); i++)
        event_discard(nth_command(buffer, i));
    bytes_free(&buffer->commands);
    clReleaseCommandQueue(buffer->recorder);
    object_drop(buffer->queue);
    free(buffer);
}

static cl_int check_creation(cl_uint num_queues, const cl_command_queue *queues,
                             const cl_properties *list)
{
    if (num_queues != 1 || !queues)
        return CL_INVALID_VALUE;
    if (!queue_is_on_host(queues[0]))
        return CL_INVALID_COMMAND_QUEUE;
    if (queues[0]->device->type != CL_DEVICE_TYPE_CPU)
        return CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
    if (!list || !list[0])
        return CL_SUCCESS;
    /* The three flags belong to other extensions. */
    if (list[0] != CL_COMMAND_BUFFER_FLAGS_KHR || list[1] >= 1 << 3 || list[2])
        return CL_INVALID_VALUE;
    return list[1] ? CL_INVALID_PROPERTY : CL_SUCCESS;
}

cl_command_buffer_khr command_buffer_create(cl_uint num_queues, const cl_command_queue *queues,
                                            const cl_properties *properties, cl_int *errcode)
{
    cl_int status = check_creation(num_queues, queues, properties);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_command_buffer_khr buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    buffer->recorder = clCreateCommandQueue(queues[0]->context, queues[0]->device, 0, errcode);
    if (!buffer->recorder) {
        free(buffer);
        return NULL;
    }
    object_init(&buffer->object, OBJECT_COMMAND_BUFFER, destroy_buffer);
    buffer->recorder->only_records = true;
    buffer->queue = queues[0];
    object_hold(buffer->queue);
    if (properties) {
        buffer->properties[0] = properties[0];
        buffer->property_count = properties[0] ? 3 : 1;
    }
    return buffer;
}

cl_int command_buffer_retain(cl_command_buffer_khr buffer)
{
    return object_retain(buffer, OBJECT_COMMAND_BUFFER) ? CL_SUCCESS
                                                        : CL_INVALID_COMMAND_BUFFER_KHR;
}

cl_int command_buffer_release(cl_command_buffer_khr buffer)
{
    return object_release(buffer, OBJECT_COMMAND_BUFFER) ? CL_SUCCESS
                                                         : CL_INVALID_COMMAND_BUFFER_KHR;
}

cl_int command_buffer_finalize(cl_command_buffer_khr buffer)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    pthread_mutex_lock(&buffer->queue->context->lock);
    bool was_final = atomic_exchange(&buffer->is_final, true);
    pthread_mutex_unlock(&buffer->queue->context->lock);
    return was_final ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_int run_commands(struct call *call, cl_command_queue queue)
{
    cl_command_buffer_khr buffer = ((struct replay *)call)->buffer;
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < command_buffer_count(buffer) && status == CL_SUCCESS; i++) {
        struct command command = nth_command(buffer, i)->command;
        command.queue = queue;
        if (command.uses)
            status = queue->context->route(&command);
        if (status == CL_SUCCESS)
            status = queue->device->ops->execute(queue->device, &command);
    }
    return status;
}

static cl_int check_substitute(cl_command_queue queue, cl_command_queue original)
{
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (queue->context != original->context)
        return CL_INVALID_CONTEXT;
    return queue->device == original->device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int command_buffer_enqueue(cl_uint num_queues, const cl_command_queue *queues,
                              cl_command_buffer_khr buffer, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (!buffer->is_final)
        return CL_INVALID_OPERATION;
    if (num_queues != (queues ? 1 : 0))
        return CL_INVALID_VALUE;
    struct request request =
        request_of(queues ? queues[0] : buffer->queue, CL_COMMAND_COMMAND_BUFFER_KHR, false,
                   num_events, wait_list, event);
    cl_int status = check_substitute(request.queue, buffer->queue);
    if (status == CL_SUCCESS)
        status = request_check(&request);
    if (status != CL_SUCCESS)
        return status;
    cl_event command = event_create(&request, COMMAND_CALL, sizeof(struct replay), 1);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    *(struct replay *)command->command.details = (struct replay){{run_commands}, buffer};
    event_hold(command, buffer);
    return schedule_submit(&request, command);
}

cl_int command_buffer_get_info(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name,
                               size_t size, void *value, size_t *size_ret)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return answer_uint(query, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return answer_pointer(query, buffer->queue);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return answer_uint(query, object_reference_count(buffer));
    case CL_COMMAND_BUFFER_STATE_KHR:
        return answer_uint(query, buffer->is_final ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                   : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return answer_bytes(query, buffer->properties,
                            buffer->property_count * sizeof buffer->properties[0]);
    case CL_COMMAND_BUFFER_CONTEXT_KHR:
        return answer_pointer(query, buffer->queue->context);
    default:
        return CL_INVALID_VALUE;
    }
}
