#include "ioc/thread.h"

#include "ioc/crash.h"
#include "support/quota.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/resource.h>

enum {
    MOST_THREADS = 32,
    GUARD_SIZE = 1 << 20,
    /* Clang and LLVM recurse as deep as the source nests, and generated kernels have expressions
     * of many thousands of terms. Only the pages that are touched take memory. */
    STACK_SIZE = 1 << 30,
    /* Under a cap on address space, the part of it that the stacks may take, and how much of it
     * each thread needs for its stack, its malloc arena and its work. */
    STACK_SHARE = 8,
    SPACE_PER_THREAD = 1 << 30
};

struct task {
    void *(*work)(void *);
    void *argument;
    size_t stack_size;
};

static void *run(void *argument)
{
    const struct task *task = argument;
    return crash_watch_stack(task->work, task->argument, task->stack_size);
}

static bool start(pthread_t *thread, struct task *task)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, task->stack_size) == 0 &&
                   pthread_attr_setguardsize(&attributes, GUARD_SIZE) == 0 &&
                   pthread_create(thread, &attributes, run, task) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static rlim_t least(rlim_t a, rlim_t b)
{
    return a < b ? a : b;
}

static rlim_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

unsigned threads_processor_count(void)
{
    cpu_set_t allowed;
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return is_known ? quota_own_limit((unsigned)CPU_COUNT(&allowed)) : 1;
}

void threads_run(unsigned most, void *(*work)(void *), void *argument)
{
    rlim_t space = least(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
    rlim_t wanted = most > 1 ? least(least(most, MOST_THREADS), threads_processor_count()) : 1;
    wanted = least(wanted, space / SPACE_PER_THREAD);
    wanted += !wanted;
    struct task task = {work, argument, least(STACK_SIZE, space / STACK_SHARE / wanted)};

    pthread_t threads[MOST_THREADS];
    unsigned count = 0;
    while (count < wanted && start(&threads[count], &task))
        count++;
    if (!count)
        crash_watch_stack(work, argument, limit_on(RLIMIT_STACK));
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}
