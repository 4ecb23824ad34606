#include "runtime-loader/system/thread.h"

#include "runtime-loader/system/linux/last_thread.h"
#include "support/quota.h"
#include "support/standard_files.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Linux refuses a mask with fewer bits than it has processors. */
struct mask {
    cpu_set_t sets[MAX_PROCESSORS / CPU_SETSIZE];
};

static uint16_t process_ids[MAX_PROCESSORS];
static unsigned process_count, usable_count;

static void read_affinity(void)
{
    struct mask mask;
    if (sched_getaffinity(getpid(), sizeof mask, mask.sets) != 0) {
        process_ids[process_count++] = (uint16_t)sched_getcpu() % MAX_PROCESSORS;
        return;
    }
    for (unsigned id = 0; id < MAX_PROCESSORS; id++) {
        if (CPU_ISSET_S(id, sizeof mask, mask.sets))
            process_ids[process_count++] = id;
    }
}

static void count_processors(void)
{
    read_affinity();
    usable_count = quota_own_limit(process_count);
}

unsigned processor_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_processors);
    return usable_count;
}

struct processors process_processors(void)
{
    processor_count();
    return (struct processors){process_ids, process_count};
}

/* With no mask, the thread inherits its creator's. */
static bool create_thread(pthread_t *thread, const struct mask *mask, void *(*run)(void *data),
                          void *data)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    int error = mask ? pthread_attr_setaffinity_np(&attributes, sizeof *mask, mask->sets) : 0;
    if (!error)
        error = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    errno = error;
    return !error;
}

bool thread_start(const char *name, struct processors where, void *(*run)(void *data), void *data)
{
    last_thread_watch();
    struct mask mask = {0};
    for (unsigned i = 0; i < where.count; i++)
        CPU_SET_S(where.ids[i], sizeof mask, mask.sets);

    /* A fault in a kernel must still reach the application's crash handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);

    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = create_thread(&thread, &mask, run, data);
    /* The process may have lost those processors since, or have no right to choose. */
    if (!started && errno != ENOMEM && errno != EAGAIN)
        started = create_thread(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!started)
        return false;

    standard_files_reserve(); /* the name is written to a file */
    pthread_setname_np(thread, name);
    standard_files_release();
    pthread_detach(thread);
    return true;
}

int thread_processor(void)
{
    return sched_getcpu();
}

static_assert(sizeof(struct processor_set) == sizeof(cpu_set_t), "they have the same bits");

bool thread_allowed(struct processor_set *allowed)
{
    return sched_getaffinity(0, sizeof *allowed, (cpu_set_t *)allowed) == 0;
}

void thread_move(unsigned processor, const struct processor_set *allowed)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(processor, &only);
    if (sched_setaffinity(0, sizeof only, &only) == 0)
        sched_setaffinity(0, sizeof *allowed, (const cpu_set_t *)allowed);
}

void thread_yield(void)
{
    sched_yield();
}

void thread_nap(uint32_t nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void brief_mutex_init(pthread_mutex_t *mutex)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static void unlock(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

bool condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline)
{
    struct timespec until = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
    int error;
    pthread_cleanup_push(unlock, mutex);
    error = deadline ? pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until)
                     : pthread_cond_wait(condition, mutex);
    pthread_cleanup_pop(false);
    return error == 0;
}

void spin_pause(void)
{
#ifdef __aarch64__
    __asm__ volatile("isb"); /* `yield` takes no time on most cores */
#else
    __builtin_ia32_pause();
#endif
}

void futex_wait(_Atomic uint32_t *word, uint32_t expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
