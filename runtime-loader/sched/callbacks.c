#include "runtime-loader/sched/callbacks.h"

#include "runtime-loader/system/thread.h"

#include <stdlib.h>

/* Bounded, because a callback may need a lock that the waiting thread holds. */
enum {
    SETTLE_NS = 20000000
};

struct callback {
    struct callback *next;
    cl_event event; /* held */
    cl_int status;  /* the trigger, then the status to report */
    event_notify *notify;
    void *user_data;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static pthread_cond_t returned = PTHREAD_COND_INITIALIZER;
static struct callback *first, **end = &first;
static _Atomic uint64_t posted_count, returned_count;
static bool started;
static _Thread_local bool is_callback_thread;

static void call(struct callback *callback)
{
    callback->notify(callback->event, callback->status, callback->user_data);
    object_drop(callback->event);
    free(callback);
}

static void *run_callbacks(void *unused)
{
    is_callback_thread = true;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!first)
            condition_idle(&posted, &lock);
        struct callback *callback = first;
        first = callback->next;
        if (!first)
            end = &first;

        pthread_mutex_unlock(&lock);
        call(callback);
        pthread_mutex_lock(&lock);
        returned_count++;
        pthread_cond_broadcast(&returned);
    }
    return unused;
}

/* The child of a fork has no thread for callbacks, and leaves the parent's to the parent. */
static void forget_thread(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&posted, NULL);
    pthread_cond_init(&returned, NULL);
    first = NULL;
    end = &first;
    returned_count = posted_count;
    started = false;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_thread);
}

static bool start_thread(void)
{
    pthread_mutex_lock(&lock);
    if (!started)
        started = thread_start("ioc-callbacks", process_processors(), run_callbacks, NULL);
    bool result = started;
    pthread_mutex_unlock(&lock);
    return result;
}

/* Needs the lock. */
static void post(struct callback *callback, cl_int status)
{
    callback->next = NULL;
    if (status < 0)
        callback->status = status;
    *end = callback;
    end = &callback->next;
    posted_count++;
    pthread_cond_signal(&posted);
}

cl_int callbacks_add(cl_event event, cl_int trigger, event_notify *notify, void *user_data)
{
    if (!start_thread())
        return CL_OUT_OF_RESOURCES;
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    object_hold(event);
    /* The callback may release the last reference to the context before this returns. */
    cl_context context = event->context;
    object_hold(context);

    pthread_mutex_lock(&context->lock);
    *callback = (struct callback){event->callbacks, event, trigger, notify, user_data};
    cl_int status = atomic_load(&event->status);
    if (status > trigger) {
        event->callbacks = callback;
    } else {
        pthread_mutex_lock(&lock);
        post(callback, status);
        pthread_mutex_unlock(&lock);
    }
    pthread_mutex_unlock(&context->lock);
    object_drop(context);
    return CL_SUCCESS;
}

/* An event lists its newest callback first. */
static void post_triggered(cl_event event, cl_int status)
{
    struct callback *oldest = NULL;
    for (struct callback **link = &event->callbacks; *link;) {
        struct callback *callback = *link;
        if (status > callback->status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = oldest;
        oldest = callback;
    }
    for (struct callback *next; oldest; oldest = next) {
        next = oldest->next;
        post(oldest, status);
    }
}

void callbacks_set_status(cl_event event, cl_int status)
{
    if (!event->callbacks) {
        atomic_store_explicit(&event->status, status, memory_order_release);
        return;
    }
    /* Whoever sees the status finds the callbacks posted, and they see the status. */
    pthread_mutex_lock(&lock);
    post_triggered(event, status);
    atomic_store(&event->status, status);
    pthread_mutex_unlock(&lock);
}

void callbacks_settle(void)
{
    uint64_t awaited = posted_count;
    if (returned_count >= awaited || is_callback_thread)
        return;

    uint64_t deadline = clock_now() + SETTLE_NS;
    pthread_mutex_lock(&lock);
    while (returned_count < awaited && condition_wait(&returned, &lock, deadline))
        continue;
    pthread_mutex_unlock(&lock);
}
