#include "runtime-loader/cpu/family.h"

#include "runtime-loader/cpu/launch.h"
#include "runtime-loader/system/thread.h"

#include <stdlib.h>

/* The functions from here to family_add() need the lock. */

static void release(struct member *member)
{
    if (--member->references > 0)
        return;
    *(member->later ? &member->later->earlier : &member->family->latest) = member->earlier;
    if (member->earlier)
        member->earlier->later = member->later;
    free(member);
}

static void unblock(struct member *member)
{
    struct family *family = member->family;
    if (--member->blockers > 0)
        return;
    *(family->first_ready ? &family->last_ready->next_ready : &family->first_ready) = member;
    family->last_ready = member;
}

static void write_times(const struct member *member)
{
    if (member->times) {
        member->times[0] = member->ended - member->started;
        member->times[1] = member->completed - member->started;
    }
}

static void complete(struct member *member)
{
    member->completed = member->started ? clock_now() : 0;
    write_times(member);
    for (const struct wait *wait = member->waiters; wait; wait = wait->next) {
        if (member->failure)
            wait->waiter->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        unblock(wait->waiter);
    }
}

/* A launch is complete when its children are too. */
static void finish(struct member *member)
{
    while (--member->unfinished == 0 && member->parent) {
        struct member *parent = member->parent;
        if (member->failure)
            parent->failure = member->failure;
        complete(member);
        release(member);
        member = parent;
    }
}

void family_add(struct member *member, struct member *const *wait_list, size_t wait_count)
{
    struct family *family = member->family;
    pthread_mutex_lock(&family->lock);
    member->earlier = family->latest;
    if (member->earlier)
        member->earlier->later = member;
    family->latest = member;
    member->unfinished = member->blockers = 1;
    for (size_t i = 0; i < wait_count; i++) {
        struct member *awaited = wait_list[i];
        if (awaited->unfinished) {
            member->waits[i] = (struct wait){awaited->waiters, member};
            awaited->waiters = &member->waits[i];
            member->blockers++;
        } else if (awaited->failure) {
            member->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }
    }
    if (member->parent) {
        member->parent->unfinished++;
        member->references++;
        unblock(member);
    }
    pthread_mutex_unlock(&family->lock);
}

void family_retain(struct member *member)
{
    pthread_mutex_lock(&member->family->lock);
    member->references++;
    pthread_mutex_unlock(&member->family->lock);
}

/* One release too many must not take the reference that a command has until it ends. */
void family_release(struct member *member)
{
    struct family *family = member->family;
    pthread_mutex_lock(&family->lock);
    if (member->references > 1 || !member->parent || !member->unfinished)
        release(member);
    pthread_mutex_unlock(&family->lock);
}

void family_end_user_event(struct member *member, cl_int status)
{
    pthread_mutex_lock(&member->family->lock);
    if (!member->parent && member->unfinished && status <= CL_COMPLETE) {
        member->unfinished = 0;
        member->failure = status;
        complete(member);
    }
    pthread_mutex_unlock(&member->family->lock);
}

void family_capture_times(struct member *member, cl_ulong *times)
{
    pthread_mutex_lock(&member->family->lock);
    member->times = times;
    if (!member->unfinished)
        write_times(member);
    pthread_mutex_unlock(&member->family->lock);
}

static cl_int run_launch(struct member *member)
{
    const struct command *root = member->family->root;
    struct command command = {.kind = COMMAND_LAUNCH,
                              .queue = root->queue,
                              .details = malloc(cpu_launch_size(member->code, member->arguments))};
    if (!command.details)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status =
        cpu_launch_prepare(member->code, member->arguments, &member->range, command.details);
    if (status == CL_SUCCESS)
        status = cpu_launch_run_for(member, &command, root);
    free(command.details);
    return status;
}

/* Kernels run only inside run_launch(), so between launches this thread has the family to itself.
 */
static void run_children(struct family *family)
{
    while (family->first_ready) {
        struct member *member = family->first_ready;
        family->first_ready = member->next_ready;
        atomic_fetch_sub(&member->queue->used, member->size);
        member->size = 0;
        member->started = clock_now();
        if (member->code.info && !member->failure)
            member->failure = run_launch(member);
        member->ended = clock_now();
        finish(member);
    }
}

static void disband(struct family *family)
{
    for (struct member *member = family->latest, *earlier; member; member = earlier) {
        earlier = member->earlier;
        if (member->size)
            atomic_fetch_sub(&member->queue->used, member->size);
        free(member);
    }
    if (family->default_queue)
        object_drop(family->default_queue);
    pthread_mutex_destroy(&family->lock);
}

cl_int family_run(const struct command *root)
{
    cl_command_queue queue = root->queue;
    struct family family = {.root = root,
                            .default_queue = queue_hold_default(queue->context, queue->device)};
    brief_mutex_init(&family.lock);
    struct member first = {.family = &family, .unfinished = 1};
    cl_int status = cpu_launch_run_for(&first, root, root);
    if (status == CL_SUCCESS) {
        run_children(&family);
        status = first.failure;
    }
    if (status == CL_SUCCESS && first.unfinished > 1) {
        context_report(queue->context,
                       "a kernel enqueued a command that waits for an event which nothing ends");
        status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    disband(&family);
    return status;
}
