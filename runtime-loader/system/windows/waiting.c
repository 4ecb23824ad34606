/* Locks, clocks and waiting. */
#include "runtime-loader/system/windows/waiting.h"

#include "runtime-loader/system/thread.h"
#include "runtime-loader/system/windows/win32.h"

#include <errno.h>
#include <semaphore.h>

NTSYSAPI BOOLEAN NTAPI RtlDllShutdownInProgress(void);

static _Atomic HANDLE lasting_thread;

/* Our threads, and the destructors of their keys, run this code for as long as the process lives.
 */
__attribute__((constructor)) static void stay_loaded(void)
{
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)&lasting_thread, &self);
}

/* The first is the pool's, the callbacks' or a GPU's, and those never end. */
void waiting_note_thread(void *thread)
{
    HANDLE none = NULL;
    if (!atomic_compare_exchange_strong(&lasting_thread, &none, thread))
        CloseHandle(thread);
}

/* An exiting process ends its other threads, each with the process's status, and only then runs the
 * destructors of its DLLs. If one of those waits for us, nothing could wake it. The system's own
 * locks end the process in that case too. */
static void end_if_alone(void)
{
    DWORD status = 0;
    if (!RtlDllShutdownInProgress())
        return;
    GetExitCodeThread(lasting_thread, &status);
    TerminateProcess(GetCurrentProcess(), status);
}

uint64_t clock_now(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    uint64_t ticks = now.QuadPart, per_second = rate.QuadPart;
    return ticks / per_second * 1000000000 + ticks % per_second * 1000000000 / per_second;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const void *no_attributes)
{
    (void)no_attributes;
    mutex->word = NULL;
    return 0;
}

/* Each of these locks spins before it sleeps. */
void brief_mutex_init(pthread_mutex_t *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex) ? 0 : EBUSY;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (pthread_mutex_trylock(mutex) != 0) {
        end_if_alone();
        AcquireSRWLockExclusive((SRWLOCK *)mutex);
    }
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
    return 0;
}

bool condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline)
{
    DWORD milliseconds = INFINITE;
    if (deadline) {
        uint64_t now = clock_now();
        milliseconds = now < deadline ? (deadline - now) / 1000000 + 1 : 0;
    } else {
        end_if_alone();
    }
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                                     milliseconds, 0);
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    condition_wait(condition, mutex, 0);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
    return 0;
}

int pthread_once(pthread_once_t *once, void (*run)(void))
{
    BOOL is_first = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) && is_first) {
        run();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
    return 0;
}

int pthread_key_create(pthread_key_t *key, void (*at_exit)(void *value))
{
    *key = FlsAlloc(at_exit);
    return *key == FLS_OUT_OF_INDEXES ? EAGAIN : 0;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    return FlsSetValue(key, (void *)value) ? 0 : ENOMEM;
}

void futex_wait(_Atomic uint32_t *word, uint32_t expected)
{
    end_if_alone();
    WaitOnAddress((void *)word, &expected, sizeof expected, INFINITE);
}

void futex_wake(_Atomic uint32_t *word)
{
    WakeByAddressAll((void *)word);
}

int sem_post(sem_t *semaphore)
{
    atomic_fetch_add(semaphore, 1);
    WakeByAddressSingle((void *)semaphore);
    return 0;
}

int sem_wait(sem_t *semaphore)
{
    for (;;) {
        uint32_t count = atomic_load(semaphore);
        if (!count)
            futex_wait(semaphore, 0);
        else if (atomic_compare_exchange_weak(semaphore, &count, count - 1))
            return 0;
    }
}

void spin_pause(void)
{
    YieldProcessor();
}
