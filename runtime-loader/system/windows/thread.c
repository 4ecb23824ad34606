/* Windows numbers processors within groups of up to 64, and a thread runs in one group. Our number
 * for a processor is 64 times its group's, plus its own. */
#include "runtime-loader/system/thread.h"

#include "runtime-loader/system/windows/waiting.h"
#include "runtime-loader/system/windows/win32.h"

#include <errno.h>
#include <process.h>

enum {
    GROUP_SIZE = 64,
    HIGH_RESOLUTION_TIMER = 2 /* from Windows 10, version 1803 */
};

static uint16_t process_ids[MAX_PROCESSORS];
static unsigned process_count;

static void add_group(unsigned group, uint64_t mask)
{
    for (; mask && group < MAX_PROCESSORS / GROUP_SIZE; mask &= mask - 1)
        process_ids[process_count++] = group * GROUP_SIZE + __builtin_ctzll(mask);
}

/* A process starts with all of one group. Only a narrower mask is somebody's choice. */
static void read_affinity(void)
{
    DWORD_PTR own = 0, all = 0;
    GROUP_AFFINITY thread = {0};
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    GetThreadGroupAffinity(GetCurrentThread(), &thread);
    if (own && own != all) {
        add_group(thread.Group, own);
        return;
    }
    for (WORD group = 0; group < GetActiveProcessorGroupCount(); group++) {
        DWORD count = GetActiveProcessorCount(group);
        add_group(group, count < GROUP_SIZE ? (1ULL << count) - 1 : UINT64_MAX);
    }
}

unsigned processor_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_affinity);
    return process_count;
}

struct processors process_processors(void)
{
    return (struct processors){process_ids, processor_count()};
}

/* Threads take the processors in turn, so each group gets its share of them. */
static GROUP_AFFINITY next_group(struct processors where)
{
    static atomic_uint turn;
    GROUP_AFFINITY affinity = {.Group = where.ids[atomic_fetch_add(&turn, 1) % where.count] /
                                        GROUP_SIZE};
    for (unsigned i = 0; i < where.count; i++) {
        if (where.ids[i] / GROUP_SIZE == affinity.Group)
            affinity.Mask |= 1ULL << where.ids[i] % GROUP_SIZE;
    }
    return affinity;
}

struct start {
    void *(*run)(void *data);
    void *data;
    GROUP_AFFINITY affinity;
};

static unsigned run_thread(void *data)
{
    struct start start = *(struct start *)data;
    free(data);
    SetThreadGroupAffinity(GetCurrentThread(), &start.affinity, NULL);
    start.run(start.data);
    return 0;
}

static HANDLE create_thread(struct processors where, void *(*run)(void *data), void *data)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return NULL;
    *start = (struct start){run, data, next_group(where)};
    uintptr_t thread = _beginthreadex(NULL, THREAD_STACK_SIZE, run_thread, start,
                                      STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread)
        free(start);
    return (HANDLE)thread;
}

bool thread_start(const char *name, struct processors where, void *(*run)(void *data), void *data)
{
    (void)name;
    HANDLE thread = create_thread(where, run, data);
    if (thread)
        waiting_note_thread(thread);
    return thread;
}

int pthread_create(pthread_t *thread, const void *no_attributes, void *(*run)(void *data),
                   void *data)
{
    (void)no_attributes;
    *thread = create_thread(process_processors(), run, data);
    return *thread ? 0 : EAGAIN;
}

int pthread_join(pthread_t thread, void **no_result)
{
    (void)no_result;
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    return 0;
}

int thread_processor(void)
{
    PROCESSOR_NUMBER processor;
    GetCurrentProcessorNumberEx(&processor);
    return processor.Group * GROUP_SIZE + processor.Number;
}

bool thread_allowed(struct processor_set *allowed)
{
    GROUP_AFFINITY own;
    if (!GetThreadGroupAffinity(GetCurrentThread(), &own) || own.Group >= ARRAYSIZE(allowed->words))
        return false;
    *allowed = (struct processor_set){0};
    allowed->words[own.Group] = own.Mask;
    return true;
}

void thread_move(unsigned processor, const struct processor_set *allowed)
{
    GROUP_AFFINITY affinity = {.Group = processor / GROUP_SIZE,
                               .Mask = 1ULL << processor % GROUP_SIZE};
    if (!SetThreadGroupAffinity(GetCurrentThread(), &affinity, NULL))
        return;
    affinity.Mask = allowed->words[affinity.Group];
    SetThreadGroupAffinity(GetCurrentThread(), &affinity, NULL);
}

void thread_yield(void)
{
    SwitchToThread();
}

/* Sleep() would take a whole tick of the system's clock, which is 16 ms by default. Only threads
 * that never end take naps, so each keeps its timer. */
void thread_nap(uint32_t nanoseconds)
{
    static _Thread_local HANDLE timer;
    if (!timer)
        timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(nanoseconds / 100)};
    if (SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
}

/* Returning from main() ends the process here, whatever threads it has. */
void thread_begin_idling(void)
{
}

void thread_end_idling(void)
{
}
