#include "runtime-loader/sched/schedule.h"

#include "runtime-loader/sched/callbacks.h"
#include "runtime-loader/sched/order.h"
#include "runtime-loader/sched/pool.h"

#include <stdio.h>

/* A copy or fill of up to this many bytes costs less than handing it to another thread. */
enum {
    SMALL_TRANSFER = 16384
};

static cl_int execute(cl_event event)
{
    cl_device_id device = event->command.queue->device;
    event_stamp(event, CL_RUNNING);
    cl_int status = device->ops->execute(device, &event->command);
    event_stamp(event, CL_COMPLETE);
    return status;
}

/* A command that has work of its own is timed without the moves that it needed first. All times
 * are the host's, so that those of different devices compare; a GPU gives only the duration. */
static cl_int execute_among_gpus(cl_event event)
{
    struct command *command = &event->command;
    cl_ulong *times = event->times, start = clock_now();
    cl_int status = event->context->route(command);
    if (status == CL_SUCCESS)
        status = execute(event);
    if (command->kind == COMMAND_ORDER_ONLY)
        times[CL_RUNNING] = start;
    else if (command->duration && command->duration < times[CL_COMPLETE] - times[CL_RUNNING])
        times[CL_RUNNING] = times[CL_COMPLETE] - command->duration;

    if (status != CL_SUCCESS) {
        char message[80];
        (void)snprintf(message, sizeof message, "a command of type %#x failed with error %d",
                       event->type, status);
        context_report(event->context, message);
    }
    return status;
}

/* Everything that could see a launch's results comes after it in the driver's own queue. So the
 * driver need be waited for only at the end of a run of launches, and the GPU stays busy. */
static bool may_run_on(cl_event event)
{
    cl_event next = event->next;
    return next && next->command.kind == COMMAND_LAUNCH && next->blockers == 0 &&
           !next->blocker_failed && !object_is_referenced(event) && !event->callbacks &&
           !event->dependents && !event->has_sleeper;
}

/* Needs the context's lock, and releases it meanwhile. The caller takes over the command's hold. */
static cl_event run_first(struct stream *stream)
{
    cl_command_queue queue = stream->queue;
    cl_event event = stream->first;
    cl_int status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    bool runs = !event->blocker_failed;
    if (queue->device->runner)
        event->command.may_run_on = may_run_on(event);
    if (runs)
        callbacks_set_status(event, CL_RUNNING);
    pthread_mutex_unlock(&queue->context->lock);

    if (runs)
        status = event->command.uses ? execute_among_gpus(event) : execute(event);
    /* Before the event ends, so that after a wait nothing is still in use. */
    event_drop_held(event);

    pthread_mutex_lock(&queue->context->lock);
    if (runs && status != CL_SUCCESS)
        queue->failure = status;
    order_end(event, status);
    return event;
}

/* Runs an active stream until no command is ready, or up to `last`, leaving the rest on offer. */
static void run_stream(struct stream *stream, cl_event last)
{
    pthread_mutex_t *lock = &stream->queue->context->lock;
    for (bool goes_on = true; goes_on;) {
        pthread_mutex_lock(lock);
        cl_event event = last && event_has_ended(last) ? NULL : run_first(stream);
        bool ready = stream_is_ready(stream);
        stream->active = ready;
        pthread_mutex_unlock(lock);

        goes_on = ready && !(last && event_has_ended(last));
        if (ready && !goes_on)
            stream_offer(stream);
        if (event)
            object_drop(event); /* this may destroy the stream, unless commands are left */
    }
}

static void run_stream_task(void *stream)
{
    run_stream(stream, NULL);
}

void schedule_init_stream(struct stream *stream, cl_command_queue queue)
{
    stream->queue = queue;
    stream->task.run = run_stream_task;
    stream->task.data = stream;
}

/* What a thread that waits for a command may do besides taking its stream. */
enum role {
    ROLE_NONE,
    ROLE_HELPER, /* it may join any loop of the command's queue */
    ROLE_OWNER   /* and the stream is already its to run */
};

/* Works towards the event's end for as long as there is something to do. */
static void work_for(cl_event event, enum role role)
{
    struct stream *stream = event->stream;
    cl_device_id device = stream->queue->device;
    /* For any device but the whole CPU, this thread leaves the host seat to the stand-in. */
    bool seated = !device->runner && !device->parent && pool_take_host_seat();
    if (role == ROLE_OWNER)
        run_stream(stream, event);

    uint64_t give_up = 0;
    while (!event_has_ended(event)) {
        if (stream_withdraw(stream)) {
            run_stream(stream, event);
            give_up = 0;
        } else if (seated && role != ROLE_NONE && pool_help(stream->queue, &event->status)) {
            give_up = 0;
        } else if ((seated || device->runner) && give_up == 0 && processor_count() > 1) {
            give_up = clock_now() + POOL_SPIN_NS;
        } else if (clock_now() < give_up) {
            spin_pause();
        } else {
            break;
        }
    }
    if (seated)
        pool_leave_host_seat();
}

static void sleep_for(cl_event event)
{
    cl_context context = event->context;
    pthread_mutex_lock(&context->lock);
    event->has_sleeper = true;
    while (!event_has_ended(event))
        condition_wait(&context->event_ended, &context->lock, 0);
    pthread_mutex_unlock(&context->lock);
}

static void await_event(cl_event event, enum role role)
{
    if (!event_has_ended(event) && event->stream)
        work_for(event, role);
    if (!event_has_ended(event))
        sleep_for(event);
}

cl_int schedule_wait(cl_event event)
{
    /* A callback may release the application's last reference meanwhile. */
    object_hold(event);
    /* Out of order, the queue's running loop may have nothing to do with this command. */
    await_event(event, event->unordered ? ROLE_NONE : ROLE_HELPER);
    cl_int status = atomic_load(&event->status);
    object_drop(event);
    return status;
}

static bool is_trivial(const struct command *command)
{
    const struct copy *copy = command->details;
    const struct fill *fill = command->details;
    if (command->use_count > 0)
        return false; /* it may have to wait for a GPU */
    switch (command->kind) {
    case COMMAND_COPY:
        return copy->region[0] * copy->region[1] * copy->region[2] <= SMALL_TRANSFER;
    case COMMAND_FILL:
        return fill->size <= SMALL_TRANSFER;
    default:
        return command->kind == COMMAND_ORDER_ONLY;
    }
}

/* Returns what order_append() does. */
static bool append(const struct request *request, cl_event event)
{
    object_hold(event);
    event_stamp(event, CL_QUEUED);
    pthread_mutex_lock(&event->context->lock);
    bool activated = order_append(request, event);
    pthread_mutex_unlock(&event->context->lock);
    return activated;
}

/* A driver refuses a launch only after our enqueue has returned. Many programs never call clFinish,
 * and must not take what they read next for the result. */
static cl_int take_gpu_failure(cl_command_queue queue, cl_int status)
{
    pthread_mutex_lock(&queue->context->lock);
    cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    pthread_mutex_unlock(&queue->context->lock);
    return status == CL_SUCCESS ? failure : status;
}

cl_int schedule_submit(const struct request *request, cl_event event)
{
    if (request->queue->only_records) {
        *request->event = event;
        return CL_SUCCESS;
    }
    if (append(request, event)) {
        if (is_trivial(&event->command))
            run_stream(event->stream, event);
        else if (request->blocking && !request->queue->device->parent)
            work_for(event, ROLE_OWNER);
        else
            stream_offer(event->stream);
    }

    cl_int status = request->blocking ? schedule_wait(event) : CL_SUCCESS;
    if (request->blocking && request->queue->device->runner)
        status = take_gpu_failure(request->queue, status);
    if (status == CL_SUCCESS && request->event)
        *request->event = event;
    else
        object_release(event, OBJECT_EVENT);
    return status;
}

/* Needs the context's lock, and releases it meanwhile. */
static void await_unlocked(cl_event event)
{
    cl_context context = event->context;
    object_hold(event);
    pthread_mutex_unlock(&context->lock);
    await_event(event, ROLE_HELPER);
    object_drop(event);
    pthread_mutex_lock(&context->lock);
}

/* Likewise. */
static void await_queue(cl_command_queue queue)
{
    const struct unordered_list *list = &queue->unordered;
    if (queue->stream.last)
        await_unlocked(queue->stream.last);
    /* Other threads may go on adding commands. */
    for (uint64_t last = list->serials; list->oldest && list->oldest->unordered->serial <= last;)
        await_unlocked(list->oldest);
}

void schedule_await_context(cl_context context)
{
    cl_command_queue held = NULL;
    pthread_mutex_lock(&context->lock);
    for (cl_command_queue queue = context->latest_queue; queue; queue = queue->earlier) {
        if (!object_try_hold(queue))
            continue;
        /* Destroying a queue takes the lock. */
        pthread_mutex_unlock(&context->lock);
        if (held)
            object_drop(held);
        held = queue;
        pthread_mutex_lock(&context->lock);
        await_queue(queue);
    }
    pthread_mutex_unlock(&context->lock);
    if (held)
        object_drop(held);
}

cl_int schedule_finish(cl_command_queue queue)
{
    pthread_mutex_lock(&queue->context->lock);
    await_queue(queue);
    cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    pthread_mutex_unlock(&queue->context->lock);

    callbacks_settle();
    return failure;
}

bool schedule_end_user_event(cl_event event, cl_int status)
{
    /* A thread that waits for the event may release it as soon as it has ended. */
    object_hold(event);
    pthread_mutex_lock(&event->context->lock);
    bool was_pending = !event_has_ended(event), had_callbacks = event->callbacks;
    if (was_pending)
        order_end(event, status);
    pthread_mutex_unlock(&event->context->lock);
    object_drop(event);

    if (had_callbacks)
        callbacks_settle();
    return was_pending;
}
