/* Worker threads. They take two kinds of work:
 *
 * - a task, which one thread runs (a stream with commands that are ready);
 * - a loop, which the thread that starts it shares with all that are free (a launch, a copy).
 *
 * A pool has a seat for each compute unit. In the process's main pool seat 0, the host seat, is for
 * an application thread that would otherwise only wait. When none comes, a stand-in thread takes
 * it. A sub-device's pool has a worker in every seat.
 */
#ifndef IOC_RUNTIME_SCHED_POOL_H
#define IOC_RUNTIME_SCHED_POOL_H

#include "runtime-loader/core/task.h"
#include "runtime-loader/system/thread.h"

/* How long a thread without work spins before it sleeps. */
enum {
    POOL_SPIN_NS = 200000
};

struct loop {
    uint64_t count;
    uint64_t grain;      /* every chunk starts at a multiple of this */
    uint32_t head_start; /* nanoseconds for which the caller works alone, in a few large chunks */
    /* If not NULL, each thread calls it first, and takes no part if it returns false. */
    bool (*prepare)(const void *data);
    void (*run)(const void *data, uint64_t first, uint64_t end);
    void (*finish)(const void *data); /* if not NULL, each that took part calls it last */
    const void *data;
    const void *owner; /* see pool_help() */
};

/* Starts the main pool's threads unless they are running. */
bool pool_start(void);

/* A pool that keeps to these processors, or NULL. Even one of its own workers may destroy it. */
struct pool *pool_create(struct processors where);
void pool_destroy(struct pool *pool);

/* A worker will run the task, unless it is withdrawn first. A NULL pool is the main one. */
void pool_offer(struct pool *pool, struct task *task);

/* Shares the loop with the calling thread's pool, which for an application thread is the main one.
 * Returns when the whole loop has run, or with false if the caller's `prepare` failed. */
bool pool_run_loop(const struct loop *loop);

/* The rest are about the main pool. */

/* Returns true if the task was on offer. It is then the caller's to run. */
bool pool_withdraw(struct task *task);

bool pool_take_host_seat(void);
void pool_leave_host_seat(void);

/* Joins the running loop, if it has this owner and `*wanted` is still positive. Returns whether
 * it did. */
bool pool_help(const void *owner, const _Atomic int32_t *wanted);

#endif
