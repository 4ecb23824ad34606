#include "bench/timing.h"

#include "samples/host.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

double wall_milliseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* Linux's number for the clock that pthread_getcpuclockid gives, from a thread's id. */
static clockid_t thread_clock(unsigned long thread)
{
    return (clockid_t)(~thread << 3 | 6);
}

double processor_milliseconds(void)
{
    /* The process's clock lags by up to a tick for each running thread, until its own is read. */
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        host_fail("cannot list /proc/self/task: %s", strerror(errno));
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads))
        read_clock(thread_clock(strtoul(entry->d_name, NULL, 10)));
    closedir(threads);
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void measure_on_request(double (*measure)(void *context), void *context)
{
    puts("ready");
    fflush(stdout);
    for (int c = getchar(); c != EOF; c = getchar()) {
        if (c == '\n') {
            printf("%.6f\n", measure(context));
            fflush(stdout);
        }
    }
}
