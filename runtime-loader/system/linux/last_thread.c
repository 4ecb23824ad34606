/* Linux tells nobody that only a library's threads are left, so a watcher must look in /proc. It is
 * needed only once the thread that started ours has ended, which in most programs is never. */
#include "runtime-loader/system/linux/last_thread.h"

#include "runtime-loader/base/bytes.h"
#include "runtime-loader/system/thread.h"
#include "support/standard_files.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LOOK_EVERY_NS = 250000000,
    /* In a stat file, the number of threads comes this many fields after the state. */
    FIELDS_TO_THREADS = 17
};

#define ONE_WAKING ((uint64_t)1 << 32)

/* The low half counts idle threads, and the high half the times that one has woken. */
static _Atomic uint64_t idling;
static atomic_bool is_watched;
static pthread_key_t starter;
static bool has_key;

void thread_begin_idling(void)
{
    atomic_fetch_add(&idling, 1);
}

void thread_end_idling(void)
{
    atomic_fetch_add(&idling, ONE_WAKING - 1);
}

struct status {
    char state; /* 0 if it cannot be read */
    unsigned long threads;
};

static struct status read_status(const char *path)
{
    struct bytes text = {0};
    struct status status = {0};
    const char *at = bytes_read_system_file(&text, path) ? strrchr(text.data, ')') : NULL;
    if (at && at[1])
        status.state = at[2];
    for (int i = 0; at && i <= FIELDS_TO_THREADS; i++)
        at = strchr(at + 1, ' ');
    status.threads = at ? strtoul(at, NULL, 10) : 0;
    bytes_free(&text);
    return status;
}

/* A thread that has been called counts as idle until it gets a processor, but is not asleep. */
static unsigned count_sleepers(void)
{
    standard_files_reserve();
    DIR *tasks = opendir("/proc/self/task");
    standard_files_release();
    if (!tasks)
        return 0;
    unsigned count = 0;
    for (const struct dirent *task; (task = readdir(tasks));) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        count += task->d_name[0] != '.' && read_status(path).state == 'S';
    }
    closedir(tasks);
    return count;
}

/* Besides the idle threads there are the watcher and the first thread, which stays as a zombie. */
static bool is_deserted(void)
{
    uint64_t before = atomic_load(&idling), idle = before % ONE_WAKING;
    struct status process = read_status("/proc/self/stat");
    return process.state == 'Z' && process.threads == idle + 2 && count_sleepers() == idle &&
           atomic_load(&idling) == before;
}

static void *exit_when_deserted(void *unused)
{
    (void)unused;
    while (!is_deserted())
        thread_nap(LOOK_EVERY_NS);
    exit(EXIT_SUCCESS); /* as the C library does after the last thread */
}

static void start_watcher(void *unused)
{
    thread_start("ioc-watcher", process_processors(), exit_when_deserted, unused);
}

/* The child of a fork has none of our threads. */
static void forget_threads(void)
{
    atomic_store(&idling, 0);
    atomic_store(&is_watched, false);
    pthread_setspecific(starter, NULL);
}

__attribute__((constructor)) static void create_key(void)
{
    has_key = pthread_key_create(&starter, start_watcher) == 0;
    if (has_key)
        pthread_atfork(NULL, NULL, forget_threads);
}

void last_thread_watch(void)
{
    if (has_key && !atomic_exchange(&is_watched, true))
        pthread_setspecific(starter, &starter);
}
