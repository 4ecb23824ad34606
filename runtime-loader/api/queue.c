#include "runtime-loader/core/queue.h"

#include "runtime-loader/api/event.h"
#include "runtime-loader/api/sub_device.h"
#include "runtime-loader/core/device_limits.h"
#include "runtime-loader/sched/runner.h"
#include "runtime-loader/sched/schedule.h"

#include <stdlib.h>

static void list_queue(cl_command_queue queue)
{
    pthread_mutex_lock(&queue->context->lock);
    queue->earlier = queue->context->latest_queue;
    if (queue->earlier)
        queue->earlier->later = queue;
    queue->context->latest_queue = queue;
    pthread_mutex_unlock(&queue->context->lock);
}

static void destroy_queue(void *self)
{
    cl_command_queue queue = self;
    if (queue->size)
        live_remove(&queue->live);
    pthread_mutex_lock(&queue->context->lock);
    *(queue->later ? &queue->later->earlier : &queue->context->latest_queue) = queue->earlier;
    if (queue->earlier)
        queue->earlier->later = queue->later;
    pthread_mutex_unlock(&queue->context->lock);
    object_drop(queue->device);
    object_drop(queue->context);
    free(queue);
}

static cl_int check_properties(cl_command_queue_properties properties, bool may_be_on_device)
{
    const cl_bitfield for_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_bitfield choices = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    if ((properties & for_device) == for_device)
        choices |= CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    if (properties & ~choices)
        return CL_INVALID_VALUE;
    return (properties & CL_QUEUE_ON_DEVICE) && !may_be_on_device ? CL_INVALID_QUEUE_PROPERTIES
                                                                  : CL_SUCCESS;
}

/* `size` is zero where a queue on the device cannot be asked for. */
static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_uint size,
                                     cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (device_index(context->devices, context->device_count, device) < 0)
        return api_result(NULL, CL_INVALID_DEVICE, errcode);
    cl_int status = check_properties(properties, size && device->type == CL_DEVICE_TYPE_CPU);
    if (status == CL_SUCCESS && device->ops->open)
        status = device->ops->open(context, device);
    if (status == CL_SUCCESS && device->parent && !sub_device_start(device))
        status = CL_OUT_OF_RESOURCES;
    if (status == CL_SUCCESS && device->runner && !runner_start(device->runner))
        status = CL_OUT_OF_RESOURCES;
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_command_queue queue = calloc(1, sizeof *queue);
    if (!queue)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    object_init(&queue->object, OBJECT_QUEUE, destroy_queue);
    object_hold(context);
    object_hold(device);
    queue->context = context;
    queue->device = device;
    queue->properties = properties;
    schedule_init_stream(&queue->stream, queue);
    if (properties & CL_QUEUE_ON_DEVICE) {
        queue->size = size;
        live_add(&queue->live, queue);
    }
    list_queue(queue);
    return api_result(queue, CL_SUCCESS, errcode);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode)
{
    return create_queue(context, device, properties, 0, errcode);
}

/* To create the default queue again is to retain it. */
static cl_command_queue settle_default(cl_command_queue queue)
{
    while (!queue_make_default(queue, false)) {
        cl_command_queue old = queue_hold_default(queue->context, queue->device);
        if (old) {
            clRetainCommandQueue(old);
            object_drop(old);
            clReleaseCommandQueue(queue);
            return old;
        }
    }
    return queue;
}

/* `count` includes the final zero. */
static cl_int read_list(const cl_queue_properties *list, cl_command_queue_properties *bits,
                        cl_uint *size, size_t *count)
{
    bool has_bits = false, has_size = false;
    size_t i = 0;
    for (; list && list[i]; i += 2) {
        if (list[i] == CL_QUEUE_PROPERTIES && !has_bits) {
            has_bits = true;
            *bits = list[i + 1];
        } else if (list[i] == CL_QUEUE_SIZE && !has_size && list[i + 1] <= QUEUE_MAX_SIZE) {
            has_size = true;
            *size = list[i + 1] ? (cl_uint)list[i + 1] : *size;
        } else {
            return CL_INVALID_VALUE;
        }
    }
    *count = list ? i + 1 : 0;
    return has_size && !(*bits & CL_QUEUE_ON_DEVICE) ? CL_INVALID_VALUE : CL_SUCCESS;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    cl_command_queue_properties bits = 0;
    size_t count;
    cl_uint size = QUEUE_PREFERRED_SIZE;
    cl_int status = read_list(properties, &bits, &size, &count);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_command_queue queue = create_queue(context, device, bits, size, errcode);
    for (; queue && queue->given_count < count; queue->given_count++)
        queue->given[queue->given_count] = properties[queue->given_count];
    return queue && (bits & CL_QUEUE_ON_DEVICE_DEFAULT) ? settle_default(queue) : queue;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue command_queue)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (device_index(context->devices, context->device_count, device) < 0)
        return CL_INVALID_DEVICE;
    if (device->type != CL_DEVICE_TYPE_CPU)
        return CL_INVALID_OPERATION;
    if (!queue_is_on_device(command_queue) || command_queue->context != context ||
        command_queue->device != device)
        return CL_INVALID_COMMAND_QUEUE;
    queue_make_default(command_queue, true);
    return CL_SUCCESS;
}

/* The change waits until the queue is empty. As OpenCL 1.1 notes, it is not safe among threads. */
cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old_properties)
{
    if (!queue_is_on_host(queue))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int status = check_properties(properties, false);
    if (status != CL_SUCCESS)
        return status;
    if (old_properties)
        *old_properties = queue->properties;
    cl_command_queue_properties wanted =
        enable ? queue->properties | properties : queue->properties & ~properties;
    if (wanted == queue->properties)
        return CL_SUCCESS;
    status = schedule_finish(queue);
    queue->properties = wanted;
    return status;
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    return object_retain(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    return object_release(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

static cl_int answer_default(struct query query, cl_command_queue queue)
{
    cl_command_queue found = queue_hold_default(queue->context, queue->device);
    cl_int status = answer_pointer(query, found);
    if (found)
        object_drop(found);
    return status;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                             void *value, size_t *size_ret)
{
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return answer_pointer(query, queue->context);
    case CL_QUEUE_DEVICE:
        return answer_pointer(query, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(queue));
    case CL_QUEUE_PROPERTIES:
        return answer_ulong(query, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer_bytes(query, queue->given, queue->given_count * sizeof queue->given[0]);
    case CL_QUEUE_DEVICE_DEFAULT:
        return answer_default(query, queue);
    case CL_QUEUE_SIZE: /* only a queue on the device has one */
        return queue->size ? answer_uint(query, queue->size) : CL_INVALID_COMMAND_QUEUE;
    default:
        return CL_INVALID_VALUE;
    }
}

/* Commands are submitted as they are enqueued. */
cl_int clFlush(cl_command_queue queue)
{
    return queue_is_on_host(queue) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue)
{
    return queue_is_on_host(queue) ? schedule_finish(queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int enqueue_order_only(struct request request)
{
    cl_int status = request_check(&request);
    if (status != CL_SUCCESS)
        return status;
    cl_event event = event_create(&request, COMMAND_ORDER_ONLY, 0, 0);
    return event ? schedule_submit(&request, event) : CL_OUT_OF_HOST_MEMORY;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_events,
                                   const cl_event *wait_list, cl_event *event)
{
    return enqueue_order_only(
        request_of(queue, CL_COMMAND_MARKER, false, num_events, wait_list, event));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_events,
                                    const cl_event *wait_list, cl_event *event)
{
    return enqueue_order_only(
        request_of(queue, CL_COMMAND_BARRIER, false, num_events, wait_list, event));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    if (object_is(queue, OBJECT_QUEUE) && !event)
        return CL_INVALID_VALUE;
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events,
                              const cl_event *event_list)
{
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int status = events_check(num_events, event_list);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueBarrierWithWaitList(queue, num_events, event_list, NULL);
}
