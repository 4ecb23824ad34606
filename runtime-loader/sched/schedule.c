#include "runtime-loader/sched/schedule.h"

#include "runtime-loader/gpu/route.h"
#include "runtime-loader/sched/callbacks.h"
#include "runtime-loader/sched/runner.h"
#include "runtime-loader/sched/thread.h"

#include <stdio.h>

/* A copy or fill of up to this many bytes costs less than handing it to another thread. */
enum {
    SMALL_TRANSFER = 16384
};

static bool has_ended(cl_event event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire) <= CL_COMPLETE;
}

static void stamp(cl_event event, cl_int status)
{
    if (event->command.queue->properties & CL_QUEUE_PROFILING_ENABLE)
        event->times[status] = clock_now();
}

static void offer(cl_command_queue queue)
{
    if (queue->device->runner)
        runner_offer(queue->device->runner, &queue->task);
    else
        pool_offer(&queue->task);
}

static cl_int execute(cl_event event)
{
    cl_device_id device = event->command.queue->device;
    stamp(event, CL_RUNNING);
    cl_int status = device->ops->execute(device, &event->command);
    stamp(event, CL_COMPLETE);
    return status;
}

/* A command that has work of its own is timed without the moves that it needed first. All times
 * are the host's, so that those of different devices compare; a GPU gives only the duration. */
static cl_int execute_among_gpus(cl_event event)
{
    struct command *command = &event->command;
    cl_ulong *times = event->times, start = clock_now();
    cl_int status = gpu_route(command);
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

/* The functions from here to run_queue() need the context's lock. */

static bool is_ready(cl_command_queue queue)
{
    return queue->first && queue->first->blockers == 0;
}

/* Returns true if the caller must now run the queue or offer it. */
static bool activate(cl_command_queue queue)
{
    if (queue->active || !is_ready(queue))
        return false;
    queue->active = true;
    return true;
}

static void mark_submitted(cl_event event)
{
    stamp(event, CL_SUBMITTED);
    if (!event->blocker_failed)
        callbacks_set_status(event, CL_SUBMITTED);
}

static void add_dependency(cl_event event, struct dependency *dependency, cl_event awaited)
{
    if (has_ended(awaited)) {
        event->blocker_failed |= atomic_load(&awaited->status) < 0;
        return;
    }
    *dependency = (struct dependency){awaited->dependents, event};
    awaited->dependents = dependency;
    event->blockers++;
}

static void end_event(cl_event event, cl_int status)
{
    for (struct dependency *link = event->dependents; link; link = link->next) {
        cl_event dependent = link->dependent;
        dependent->blocker_failed |= status < 0;
        if (--dependent->blockers > 0)
            continue;
        mark_submitted(dependent);
        if (activate(dependent->command.queue))
            offer(dependent->command.queue);
    }
    event->dependents = NULL;
    callbacks_set_status(event, status);
    if (event->has_sleeper)
        pthread_cond_broadcast(&event->context->event_ended);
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

/* Runs the first command, with the lock released meanwhile. The caller takes over its hold. */
static cl_event run_first(cl_command_queue queue)
{
    cl_event event = queue->first;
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
    queue->first = event->next;
    if (!queue->first)
        queue->last = NULL;
    end_event(event, status);
    return event;
}

/* Runs an active queue until no command is ready, or up to `last`, leaving the rest on offer. */
static void run_queue(cl_command_queue queue, cl_event last)
{
    for (bool goes_on = true; goes_on;) {
        pthread_mutex_lock(&queue->context->lock);
        cl_event event = last && has_ended(last) ? NULL : run_first(queue);
        bool ready = is_ready(queue);
        queue->active = ready;
        pthread_mutex_unlock(&queue->context->lock);

        goes_on = ready && !(last && has_ended(last));
        if (ready && !goes_on)
            offer(queue);
        if (event)
            object_drop(event); /* this may destroy the queue, unless commands are left */
    }
}

static void run_queue_task(void *queue)
{
    run_queue(queue, NULL);
}

void schedule_init_queue(cl_command_queue queue)
{
    queue->task.run = run_queue_task;
    queue->task.data = queue;
}

/* Works towards the event's end for as long as there is something to do. */
static void work_for(cl_event event, bool owns_queue)
{
    cl_command_queue queue = event->command.queue;
    if (queue->device->runner) {
        /* This thread will only wait for the driver, so it leaves the host seat to the stand-in. */
        if (owns_queue || runner_withdraw(queue->device->runner, &queue->task))
            run_queue(queue, event);
        return;
    }
    bool seated = pool_take_host_seat();
    if (owns_queue)
        run_queue(queue, event);

    uint64_t give_up = 0;
    while (!has_ended(event)) {
        if (pool_withdraw(&queue->task)) {
            run_queue(queue, event);
            give_up = 0;
        } else if (seated && pool_help(queue, &event->status)) {
            give_up = 0;
        } else if (seated && give_up == 0 && processor_count() > 1) {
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
    while (!has_ended(event))
        pthread_cond_wait(&context->event_ended, &context->lock);
    pthread_mutex_unlock(&context->lock);
}

cl_int schedule_wait(cl_event event)
{
    /* A callback may release the application's last reference meanwhile. */
    object_hold(event);
    if (!has_ended(event) && event->command.queue)
        work_for(event, false);
    if (!has_ended(event))
        sleep_for(event);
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

/* Returns what activate() does. */
static bool append(const struct request *request, cl_event event)
{
    cl_command_queue queue = request->queue;
    object_hold(event);
    stamp(event, CL_QUEUED);

    pthread_mutex_lock(&queue->context->lock);
    for (cl_uint i = 0; i < request->wait_count; i++)
        add_dependency(event, &event->dependencies[i], request->wait_list[i]);
    if (event->blockers == 0)
        mark_submitted(event);
    *(queue->last ? &queue->last->next : &queue->first) = event;
    queue->last = event;
    bool activated = activate(queue);
    pthread_mutex_unlock(&queue->context->lock);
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
    if (append(request, event)) {
        if (is_trivial(&event->command))
            run_queue(request->queue, event);
        else if (request->blocking)
            work_for(event, true);
        else
            offer(request->queue);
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

cl_int schedule_finish(cl_command_queue queue)
{
    pthread_mutex_lock(&queue->context->lock);
    cl_event last = queue->last;
    if (last) {
        object_hold(last);
        pthread_mutex_unlock(&queue->context->lock);
        schedule_wait(last);
        object_drop(last);
        pthread_mutex_lock(&queue->context->lock);
    }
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
    bool was_pending = !has_ended(event), had_callbacks = event->callbacks;
    if (was_pending)
        end_event(event, status);
    pthread_mutex_unlock(&event->context->lock);
    object_drop(event);

    if (had_callbacks)
        callbacks_settle();
    return was_pending;
}
