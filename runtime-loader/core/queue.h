#ifndef IOC_RUNTIME_CORE_QUEUE_H
#define IOC_RUNTIME_CORE_QUEUE_H

#include "runtime-loader/core/context.h"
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
    cl_queue_properties given[3]; /* the list from which it was created, if any */
    size_t given_count;
    struct stream stream; /* if it is in order */
    bool only_records;    /* a command buffer's: it hands each command back, and runs none */

    /* Under the context's lock. */
    cl_command_queue earlier, later; /* among the context's */
    struct unordered_list unordered;
    cl_int failure; /* of a command since the last clFinish */
};

#endif
