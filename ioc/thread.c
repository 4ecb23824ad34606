#include "ioc/thread.h"

#include <sys/resource.h>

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

void thread_start(struct thread *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    thread->started = false;
    if (pthread_attr_init(&attributes) == 0) {
        thread->started = pthread_attr_setstacksize(&attributes, stack_size()) == 0 &&
                          pthread_create(&thread->id, &attributes, work, argument) == 0;
        pthread_attr_destroy(&attributes);
    }
    if (!thread->started)
        work(argument);
}

void thread_join(struct thread *thread)
{
    if (thread->started)
        pthread_join(thread->id, NULL);
}
