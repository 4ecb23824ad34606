/* Threads, clocks and waiting. */
#ifndef IOC_RUNTIME_SYSTEM_THREAD_H
#define IOC_RUNTIME_SYSTEM_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_PROCESSORS = 8192,
    THREAD_STACK_SIZE = 16 << 20
};

/* The system's numbers for some processors, of which there is at least one. */
struct processors {
    const uint16_t *ids;
    unsigned count;
};

/* Those in the process's affinity mask when it was first asked for. */
struct processors process_processors(void);

/* How many of them can be kept busy, within the quota of the process's control group. */
unsigned processor_count(void);

/* Starts a detached thread that may run on any of the processors and takes none of the
 * application's signals. */
bool thread_start(const char *name, struct processors where, void *(*run)(void *data), void *data);

/* The processor that the calling thread is on, or -1. */
int thread_processor(void);

/* A bit for each of the first processors. */
struct processor_set {
    uint64_t words[16];
};

/* Gives those that the calling thread may run on. */
bool thread_allowed(struct processor_set *allowed);

/* Moves the calling thread to one of those, and leaves it free to be moved again. */
void thread_move(unsigned processor, const struct processor_set *allowed);

void thread_yield(void);
void thread_nap(uint32_t nanoseconds);

/* Each of our threads calls these round the wait in which it has nothing left to do. */
void thread_begin_idling(void);
void thread_end_idling(void);

/* Nanoseconds of a monotonic clock. */
uint64_t clock_now(void);

/* For a lock that is held so briefly that a contender should spin before it sleeps. */
void brief_mutex_init(pthread_mutex_t *mutex);

/* Waits for a signal, or until a time of clock_now() unless that is zero. Returns false at that
 * time. A thread that is cancelled meanwhile does not keep the mutex. */
bool condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline);

/* How one of our threads waits for a signal when it has no work. */
static inline void condition_idle(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    thread_begin_idling();
    pthread_cond_wait(condition, mutex);
    thread_end_idling();
}

/* One step of a busy wait. */
void spin_pause(void);

/* Sleeps if `word` still holds `expected`. It may return early. */
void futex_wait(_Atomic uint32_t *word, uint32_t expected);
void futex_wake(_Atomic uint32_t *word);

#endif
