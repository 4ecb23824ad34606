/* Threads with room for a compiler's recursion. */
#ifndef IOC_IOC_THREAD_H
#define IOC_IOC_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct thread {
    pthread_t id;
    bool started;
};

/* Where the system allows no more threads, this runs `work` itself before it returns. */
void thread_start(struct thread *thread, void *(*work)(void *), void *argument);
void thread_join(struct thread *thread);

#endif
