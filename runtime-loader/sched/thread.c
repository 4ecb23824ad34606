#include "runtime-loader/sched/thread.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    STACK_SIZE = 16 << 20
};

/* Linux refuses a mask with fewer bits than it has processors, and supports up to 8192. */
static cpu_set_t affinity[8192 / CPU_SETSIZE];
static unsigned affinity_count;

static void read_affinity(void)
{
    if (sched_getaffinity(getpid(), sizeof affinity, affinity) == 0)
        affinity_count = (unsigned)CPU_COUNT_S(sizeof affinity, affinity);
}

unsigned processor_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_affinity);
    return affinity_count ? affinity_count : 1;
}

bool thread_start(const char *name, void *(*run)(void *data), void *data)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);

    /* A fault in a kernel must still reach the application's crash handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);

    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&thread, &attributes, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!started)
        return false;

    /* The thread inherited its creator's mask, which may be narrower than the process's. */
    if (processor_count() > 1)
        pthread_setaffinity_np(thread, sizeof affinity, affinity);
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return true;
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

void spin_pause(void)
{
    __builtin_ia32_pause();
}

void futex_wait(_Atomic uint32_t *word, uint32_t expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
