/* POSIX semaphores, as a count that threads wait on. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_INCLUDE_SEMAPHORE_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_INCLUDE_SEMAPHORE_H

#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic uint32_t sem_t;

#define sem_init(semaphore, is_shared, count) atomic_init(semaphore, count)
#define sem_destroy(semaphore) ((void)(semaphore))
int sem_post(sem_t *semaphore);
int sem_wait(sem_t *semaphore);

#endif
