#include "ioc/thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/resource.h>

enum {
    MOST_THREADS = 32
};

/* Clang and LLVM recurse as deep as the source nests, and generated kernels have expressions of
 * many thousands of terms. Only the pages that are touched take memory. */
static size_t stack_size(void)
{
    const size_t wanted = (size_t)1 << 30, share = 64;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / share < wanted)
        return limit.rlim_cur / share;
    return wanted;
}

static bool start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, stack_size()) == 0 &&
                   pthread_create(thread, &attributes, work, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void threads_run(unsigned most, void *(*work)(void *), void *argument)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && (unsigned)CPU_COUNT(&allowed) < most)
        most = (unsigned)CPU_COUNT(&allowed);

    pthread_t threads[MOST_THREADS];
    unsigned count = 0;
    while (count < most && count < MOST_THREADS && start(&threads[count], work, argument))
        count++;
    if (!count)
        work(argument);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}
