/* A launch that the host enqueued, and all that its kernels enqueue in turn.
 *
 * The thread that runs the launch then runs its descendants, one at a time and each on the whole
 * pool. So every child starts after its parent has ended, and no thread ever waits for one.
 */
#ifndef IOC_RUNTIME_CPU_FAMILY_H
#define IOC_RUNTIME_CPU_FAMILY_H

#include "runtime-loader/core/queue.h"

/* An entry of a wait list. Until the awaited member ends, it is on that member's list. */
struct wait {
    struct wait *next;
    struct member *waiter;
};

/* A launch, a marker or a user event. Its address is its clk_event_t. */
struct member {
    struct family *family;
    struct member *parent; /* NULL for the root and for a user event */
    cl_command_queue queue;
    size_t size; /* that it takes in the queue */

    /* Only for a launch. */
    struct kernel_code code;
    struct ndrange range;
    struct argument *arguments;

    /* Under the family's lock. */
    struct member *earlier, *later, *next_ready;
    struct wait *waiters;
    size_t references, blockers;
    size_t unfinished; /* itself and its children; zero once it has ended */
    cl_int failure;
    cl_ulong started, ended, completed;
    cl_ulong *times; /* where a kernel wants two differences of those */

    struct wait waits[];
};

struct family {
    const struct command *root;
    cl_command_queue default_queue;

    pthread_mutex_t lock;
    struct member *latest; /* of all that exist, but for the root */
    struct member *first_ready, *last_ready;
};

/* Returns when all have ended, with the error of any that failed. */
cl_int family_run(const struct command *root);

/* The rest take the lock. */

/* Takes over a member from malloc(), which has its fields up to `arguments` and its references. */
void family_add(struct member *member, struct member *const *wait_list, size_t wait_count);
void family_retain(struct member *member);
void family_release(struct member *member);
void family_end_user_event(struct member *member, cl_int status);
void family_capture_times(struct member *member, cl_ulong *times);

#endif
