#include "runtime-loader/api/event.h"

#include "runtime-loader/sched/callbacks.h"
#include "runtime-loader/sched/schedule.h"

#include <stdlib.h>

cl_int request_check(const struct request *request)
{
    if (!queue_is_on_host(request->queue))
        return CL_INVALID_COMMAND_QUEUE;
    if (!request->wait_list != !request->wait_count)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < request->wait_count; i++) {
        if (!object_is(request->wait_list[i], OBJECT_EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (request->wait_list[i]->context != request->queue->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

static void destroy_event(void *self)
{
    cl_event event = self;
    object_drop(event->command.queue ? (void *)event->command.queue : (void *)event->context);
    free(event);
}

cl_event event_create(const struct request *request, enum command_kind kind, size_t details_size,
                      size_t max_held)
{
    bool is_unordered = request->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    size_t unordered_at =
        sizeof(struct _cl_event) + request->wait_count * sizeof(struct dependency);
    size_t held_at = unordered_at + (is_unordered ? sizeof(struct unordered) : 0);
    size_t uses_at = held_at + max_held * sizeof(void *);
    bool has_gpus = request->queue->context->links;
    size_t details_at = uses_at + (has_gpus ? max_held * sizeof(struct use) : 0);
    char *memory = malloc(details_at + details_size);
    if (!memory)
        return NULL;

    cl_event event = (cl_event)memory;
    *event = (struct _cl_event){
        .context = request->queue->context,
        .type = request->type,
        .command = {.kind = kind,
                    .details = memory + details_at,
                    .queue = request->queue,
                    .uses = has_gpus ? (struct use *)(memory + uses_at) : NULL},
        .stream = &request->queue->stream,
        .held = (void **)(memory + held_at),
        .status = CL_QUEUED,
    };
    if (is_unordered) {
        event->unordered = (struct unordered *)(memory + unordered_at);
        *event->unordered = (struct unordered){0};
        event->stream = &event->unordered->stream;
        schedule_init_stream(event->stream, request->queue);
    }
    object_init(&event->object, OBJECT_EVENT, destroy_event);
    object_hold(request->queue);
    return event;
}

void event_discard(cl_event event)
{
    event_drop_held(event);
    object_release(event, OBJECT_EVENT);
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    cl_event event = calloc(1, sizeof *event);
    if (!event)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    object_init(&event->object, OBJECT_EVENT, destroy_event);
    object_hold(context);
    event->context = context;
    event->type = CL_COMMAND_USER;
    atomic_init(&event->status, CL_SUBMITTED);
    return api_result(event, CL_SUCCESS, errcode);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    if (!object_is(event, OBJECT_EVENT) || event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    return schedule_end_user_event(event, status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clRetainEvent(cl_event event)
{
    return object_retain(event, OBJECT_EVENT) ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clReleaseEvent(cl_event event)
{
    return object_release(event, OBJECT_EVENT) ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int events_check(cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], OBJECT_EVENT))
            return CL_INVALID_EVENT;
        if (events[i]->context != events[0]->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    cl_int status = events_check(num_events, event_list);
    if (status != CL_SUCCESS)
        return status;
    /* Later commands usually come last, and waiting for one of them covers those before it. */
    for (cl_uint i = num_events; i-- > 0;) {
        if (schedule_wait(event_list[i]) != CL_COMPLETE)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    callbacks_settle();
    return status;
}

cl_int clSetEventCallback(cl_event event, cl_int type, event_notify *notify, void *user_data)
{
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!notify || (type != CL_SUBMITTED && type != CL_RUNNING && type != CL_COMPLETE))
        return CL_INVALID_VALUE;
    return callbacks_add(event, type, notify, user_data);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                      size_t *size_ret)
{
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return answer_pointer(query, event->command.queue);
    case CL_EVENT_CONTEXT:
        return answer_pointer(query, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return answer_uint(query, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return answer_uint(query, (cl_uint)atomic_load(&event->status));
    case CL_EVENT_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(event));
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_ret)
{
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (atomic_load(&event->status) != CL_COMPLETE || event->times[CL_QUEUED] == 0)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
        return answer_ulong(query, event->times[CL_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT:
        return answer_ulong(query, event->times[CL_SUBMITTED]);
    case CL_PROFILING_COMMAND_START:
        return answer_ulong(query, event->times[CL_RUNNING]);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: /* no command has children */
        return answer_ulong(query, event->times[CL_COMPLETE]);
    default:
        return CL_INVALID_VALUE;
    }
}
