#ifndef IOC_RUNTIME_CORE_QUEUE_H
#define IOC_RUNTIME_CORE_QUEUE_H

#include "runtime-loader/core/context.h"
#include "runtime-loader/core/live.h"
#include "runtime-loader/core/task.h"

/* Commands that run one after another, as sched/order.h describes. */
struct stream {
    cl_command_queue queue;
    struct task task;

    /* Under the context's lock. */
    cl_event first, last; /* the commands that have not ended */
    bool active;          /* `task` is on offer, or a thread is running the commands */
};

/* The commands of an out-of-order queue that have not ended. */
struct unordered_list {
    cl_event oldest, newest;
    cl_event barrier; /* the newest */
    uint64_t serials;
};

struct _cl_command_queue { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_queue_properties given[5]; /* the list from which it was created, if any */
    size_t given_count;
    struct stream stream; /* if it is in order */
    bool only_records;    /* a command buffer's: it hands each command back, and runs none */

    /* Only for a queue on the device. */
    struct live_entry live;
    cl_uint size;
    atomic_size_t used; /* by commands that have not started */

    /* Under the context's lock. */
    bool is_default;
    cl_command_queue earlier, later; /* among the context's */
    struct unordered_list unordered;
    cl_int failure; /* of a command since the last clFinish */
};

static inline bool queue_is_on_host(cl_command_queue handle)
{
    return object_is(handle, OBJECT_QUEUE) && !(handle->properties & CL_QUEUE_ON_DEVICE);
}

static inline bool queue_is_on_device(cl_command_queue handle)
{
    return object_is(handle, OBJECT_QUEUE) && (handle->properties & CL_QUEUE_ON_DEVICE);
}

/* Returns the device's default queue with a hold that the caller drops, or NULL. */
cl_command_queue queue_hold_default(cl_context context, cl_device_id device);

/* Returns false, and changes nothing, if there is one already and `replaces` is not set. */
bool queue_make_default(cl_command_queue queue, bool replaces);

#endif
