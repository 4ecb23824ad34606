/* Records each command's times when it ends.
 *
 * A callback tells us at once, so after a crash the trace shows which commands had ended. But a
 * driver may call back late, or never for a command that failed, so we also look whenever the
 * program has waited. If both see the end, both record it.
 *
 * The driver is never called under the lock: some run callbacks inside a query. */
#include "tools/trace/layer/layer.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/queue.h>

enum {
    /* A search for ended commands stops after this many that have not, to keep waits cheap. */
    BATCH = 8
};

struct watch {
    TAILQ_ENTRY(watch) link;
    uint64_t call;
    cl_event event;
    bool is_snapshot;
    _Atomic(struct snapshot *) snapshot;
    /* We release the event once its end is recorded and no thread is using it. */
    bool recorded;
    unsigned borrowers;
    atomic_uint owners; /* of this struct: the list and the callback */
};

static TAILQ_HEAD(, watch) watches = TAILQ_HEAD_INITIALIZER(watches); /* oldest first */
static pthread_mutex_t lock = BRIEF_LOCK;

static cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static void record_times(const struct watch *watch, cl_int status)
{
    struct command_times times = {.status = status, .timed = status == CL_COMPLETE};

    for (unsigned i = 0; i < MOMENT_COUNT && times.timed; i++)
        times.timed =
            driver.clGetEventProfilingInfo(watch->event, CL_PROFILING_COMMAND_QUEUED + i,
                                           sizeof *times.at, &times.at[i], NULL) == CL_SUCCESS;
    log_write((struct record){.type = RECORD_COMMAND, .call = watch->call},
              &(struct piece){&times, sizeof times}, 1);
}

/* Returns whether `status` is an end. */
static bool record_end(struct watch *watch, cl_int status)
{
    if (status > CL_COMPLETE)
        return false;
    struct snapshot *snapshot = atomic_exchange(&watch->snapshot, NULL);
    if (snapshot)
        contents_finish(snapshot, watch->call, status == CL_COMPLETE);
    if (!watch->is_snapshot)
        record_times(watch, status);
    return true;
}

static void disown(struct watch *watch)
{
    if (--watch->owners == 0)
        free(watch);
}

/* Needs the lock. Fails once the release of the event has begun. */
static bool borrow(struct watch *watch)
{
    if (watch->recorded && watch->borrowers == 0)
        return false;
    watch->borrowers++;
    return true;
}

static void give_back(struct watch *watch, bool recorded)
{
    pthread_mutex_lock(&lock);
    watch->recorded |= recorded;
    bool is_last = --watch->borrowers == 0 && watch->recorded;
    pthread_mutex_unlock(&lock);
    if (!is_last)
        return;

    driver.clReleaseEvent(watch->event);
    pthread_mutex_lock(&lock);
    TAILQ_REMOVE(&watches, watch, link);
    pthread_mutex_unlock(&lock);
    disown(watch);
}

static void on_end(cl_event event, cl_int status, void *data)
{
    struct watch *watch = data;

    (void)event;
    pthread_mutex_lock(&lock);
    bool borrowed = borrow(watch);
    pthread_mutex_unlock(&lock);
    if (borrowed)
        give_back(watch, record_end(watch, status));
    disown(watch); /* NOLINT(clang-analyzer-unix.Malloc): give_back dropped only the list's share */
}

void commands_watch(uint64_t call, cl_event event, struct snapshot *snapshot)
{
    struct watch first = {.call = call,
                          .event = event,
                          .is_snapshot = snapshot,
                          .snapshot = snapshot,
                          .borrowers = 1,
                          .owners = 2};
    struct watch *watch = record_end(&first, status_of(event)) ? NULL : malloc(sizeof *watch);

    if (!watch) {
        driver.clReleaseEvent(event);
        return;
    }
    *watch = first;
    pthread_mutex_lock(&lock);
    TAILQ_INSERT_TAIL(&watches, watch, link);
    pthread_mutex_unlock(&lock);
    if (driver.clSetEventCallback(event, CL_COMPLETE, on_end, watch) != CL_SUCCESS)
        watch->owners--;
    give_back(watch, false);
}

static unsigned borrow_oldest(struct watch *batch[BATCH])
{
    unsigned count = 0;

    pthread_mutex_lock(&lock);
    for (struct watch *watch = TAILQ_FIRST(&watches); watch && count < BATCH;
         watch = TAILQ_NEXT(watch, link))
        if (!watch->recorded && borrow(watch))
            batch[count++] = watch;
    pthread_mutex_unlock(&lock);
    return count;
}

void commands_collect(void)
{
    for (bool progress = true; progress;) {
        struct watch *batch[BATCH];
        unsigned count = borrow_oldest(batch);

        progress = false;
        for (unsigned i = 0; i < count; i++) {
            bool ended = record_end(batch[i], status_of(batch[i]->event));
            give_back(batch[i], ended);
            progress |= ended;
        }
    }
}

/* Returns NULL if we hold no reference to the event. Waits out a release that has begun. */
static struct watch *borrow_by_event(const void *event)
{
    for (;; sched_yield()) {
        pthread_mutex_lock(&lock);
        struct watch *watch = TAILQ_FIRST(&watches);
        while (watch && watch->event != event)
            watch = TAILQ_NEXT(watch, link);
        bool certain = !watch || borrow(watch);
        pthread_mutex_unlock(&lock);
        if (certain)
            return watch;
    }
}

void commands_get_event_info(struct call *call)
{
    uintptr_t query = call->args[1];
    cl_int *answer = as_pointer(call->args[3]);
    struct watch *watch =
        query == CL_EVENT_REFERENCE_COUNT ? borrow_by_event(as_pointer(call->args[0])) : NULL;

    layer_forward(call);
    bool answered = answer && call->status == CL_SUCCESS;
    if (watch && answered)
        --*answer;
    if (watch)
        give_back(watch, false);
    /* Polling is a way of waiting too. */
    if (query == CL_EVENT_COMMAND_EXECUTION_STATUS && answered && *answer <= CL_COMPLETE)
        commands_collect();
}

void commands_after_fork(void)
{
    lock = (pthread_mutex_t)BRIEF_LOCK;
    TAILQ_INIT(&watches);
}
