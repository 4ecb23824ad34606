/* An event, and the command that it stands for: one allocation holds both. */
#ifndef IOC_RUNTIME_CORE_EVENT_H
#define IOC_RUNTIME_CORE_EVENT_H

#include "runtime-loader/core/queue.h"

/* An entry of a wait list. Until the awaited event ends, it is on that event's list. */
struct dependency {
    struct dependency *next;
    cl_event dependent;
};

/* What only a command of an out-of-order queue has. */
struct unordered {
    struct stream stream;
    cl_event earlier, later;
    uint64_t serial;
    bool awaits_earlier; /* one of its blockers stands for all the earlier commands */
};

struct _cl_event { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_context context;
    cl_command_type type;
    struct command command; /* its queue is NULL in a user event */
    struct stream *stream;
    struct unordered *unordered;
    void **held; /* the objects that the command keeps alive until it ends */
    cl_uint held_count;
    cl_ulong times[4]; /* indexed by the status that was reached */

    /* Written under the context's lock. */
    _Atomic cl_int status;
    cl_event next; /* in the stream */
    cl_uint blockers;
    bool blocker_failed;
    bool has_sleeper;
    struct dependency *dependents;
    struct callback *callbacks;

    struct dependency dependencies[];
};

/* The arguments that every clEnqueue* function has. */
struct request {
    cl_command_queue queue;
    cl_command_type type;
    bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
};

void event_hold(cl_event event, void *handle);

/* Notes bytes that the command touches, of a buffer that it holds. */
static inline void event_note_use(cl_event event, struct use use)
{
    if (event->command.uses)
        event->command.uses[event->command.use_count++] = use;
}

void event_drop_held(cl_event event);

#endif
