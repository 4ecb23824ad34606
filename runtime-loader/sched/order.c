#include "runtime-loader/sched/order.h"

#include "runtime-loader/sched/callbacks.h"
#include "runtime-loader/sched/pool.h"
#include "runtime-loader/sched/runner.h"
#include "runtime-loader/system/thread.h"

void event_stamp(cl_event event, cl_int status)
{
    if (event->command.queue->properties & CL_QUEUE_PROFILING_ENABLE)
        event->times[status] = clock_now();
}

void stream_offer(struct stream *stream)
{
    cl_device_id device = stream->queue->device;
    if (device->runner)
        runner_offer(device->runner, &stream->task);
    else
        pool_offer(device->pool, &stream->task);
}

/* A sub-device's commands stay on its own processors. */
bool stream_withdraw(struct stream *stream)
{
    cl_device_id device = stream->queue->device;
    if (device->runner)
        return runner_withdraw(device->runner, &stream->task);
    return !device->parent && pool_withdraw(&stream->task);
}

static bool activate(struct stream *stream)
{
    if (stream->active || !stream_is_ready(stream))
        return false;
    stream->active = true;
    return true;
}

static void mark_submitted(cl_event event)
{
    event_stamp(event, CL_SUBMITTED);
    if (!event->blocker_failed)
        callbacks_set_status(event, CL_SUBMITTED);
}

static void unblock(cl_event event)
{
    if (--event->blockers > 0)
        return;
    mark_submitted(event);
    if (activate(event->stream))
        stream_offer(event->stream);
}

static void add_dependency(cl_event event, struct dependency *dependency, cl_event awaited)
{
    if (event_has_ended(awaited)) {
        event->blocker_failed |= atomic_load(&awaited->status) < 0;
        return;
    }
    *dependency = (struct dependency){awaited->dependents, event};
    awaited->dependents = dependency;
    event->blockers++;
}

static void add_unordered(cl_event event, bool has_wait_list)
{
    struct unordered_list *list = &event->command.queue->unordered;
    struct unordered *own = event->unordered;
    bool is_barrier = event->type == CL_COMMAND_BARRIER;
    own->awaits_earlier =
        (is_barrier || event->type == CL_COMMAND_MARKER) && !has_wait_list && list->oldest;
    event->blockers += own->awaits_earlier + (list->barrier != NULL);
    if (is_barrier)
        list->barrier = event;

    own->serial = ++list->serials;
    own->earlier = list->newest;
    *(list->newest ? &list->newest->unordered->later : &list->oldest) = event;
    list->newest = event;
}

/* A barrier blocks the commands up to the next one, which blocks the rest. */
static void lift_barrier(cl_event barrier)
{
    for (cl_event event = barrier->unordered->later; event; event = event->unordered->later) {
        unblock(event);
        if (event->type == CL_COMMAND_BARRIER)
            return;
    }
    barrier->command.queue->unordered.barrier = NULL;
}

static void remove_unordered(cl_event event)
{
    struct unordered_list *list = &event->command.queue->unordered;
    cl_event earlier = event->unordered->earlier, later = event->unordered->later;
    *(earlier ? &earlier->unordered->later : &list->oldest) = later;
    *(later ? &later->unordered->earlier : &list->newest) = earlier;
    if (event->type == CL_COMMAND_BARRIER)
        lift_barrier(event);
    if (!earlier && later && later->unordered->awaits_earlier)
        unblock(later);
}

bool order_append(const struct request *request, cl_event event)
{
    for (cl_uint i = 0; i < request->wait_count; i++)
        add_dependency(event, &event->dependencies[i], request->wait_list[i]);
    if (event->unordered)
        add_unordered(event, request->wait_count > 0);
    if (event->blockers == 0)
        mark_submitted(event);

    struct stream *stream = event->stream;
    *(stream->last ? &stream->last->next : &stream->first) = event;
    stream->last = event;
    return activate(stream);
}

void order_end(cl_event event, cl_int status)
{
    if (event->stream) {
        event->stream->first = event->next;
        if (!event->next)
            event->stream->last = NULL;
    }
    if (event->unordered)
        remove_unordered(event);
    for (struct dependency *link = event->dependents; link; link = link->next) {
        link->dependent->blocker_failed |= status < 0;
        unblock(link->dependent);
    }
    event->dependents = NULL;
    callbacks_set_status(event, status);
    if (event->has_sleeper)
        pthread_cond_broadcast(&event->context->event_ended);
}
