/* What the runtime's tests use of Linux. */
#ifndef IOC_TESTS_WINDOWS_CROSS_POSIX_H
#define IOC_TESTS_WINDOWS_CROSS_POSIX_H

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

typedef uint64_t cpu_set_t;
#define CPU_ZERO(set) (*(set) = 0)
#define CPU_SET(id, set) (*(set) |= 1ULL << (id))
#define CPU_ISSET(id, set) (*(set) >> (id) & 1)
int sched_getaffinity(int process, size_t size, cpu_set_t *set);
int sched_setaffinity(int process, size_t size, const cpu_set_t *set);

/* A probe can call no DLL, and the system keeps the number in a register. */
static inline int sched_getcpu(void)
{
    unsigned word;
    __builtin_ia32_rdtscp(&word);
    return word & 0xff;
}

void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size);

#endif
