/* The part of POSIX threads that the runtime uses, as the system's own locks. They take one word
 * each and need no other DLL. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_INCLUDE_PTHREAD_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_INCLUDE_PTHREAD_H

#include <stddef.h>

typedef struct {
    void *word;
} pthread_mutex_t, pthread_cond_t, pthread_once_t;
typedef unsigned long pthread_key_t;
typedef void *pthread_t;

#define PTHREAD_MUTEX_INITIALIZER {NULL}
#define PTHREAD_COND_INITIALIZER {NULL}
#define PTHREAD_ONCE_INIT {NULL}

int pthread_mutex_init(pthread_mutex_t *mutex, const void *no_attributes);
int pthread_mutex_lock(pthread_mutex_t *mutex);
int pthread_mutex_trylock(pthread_mutex_t *mutex);
int pthread_mutex_unlock(pthread_mutex_t *mutex);
#define pthread_mutex_destroy(mutex) ((void)(mutex))

#define pthread_cond_init pthread_mutex_init
int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int pthread_cond_signal(pthread_cond_t *condition);
int pthread_cond_broadcast(pthread_cond_t *condition);
#define pthread_cond_destroy(condition) ((void)(condition))

int pthread_create(pthread_t *thread, const void *no_attributes, void *(*run)(void *data),
                   void *data);
int pthread_join(pthread_t thread, void **no_result);

int pthread_once(pthread_once_t *once, void (*run)(void));
int pthread_key_create(pthread_key_t *key, void (*at_exit)(void *value));
int pthread_setspecific(pthread_key_t key, const void *value);

/* No thread can be cancelled, and no process forks. */
#define pthread_setcancelstate(state, before) ((void)(state), (void)(before))
#define PTHREAD_CANCEL_DISABLE 1

static inline int pthread_atfork(void (*before)(void), void (*parent)(void), void (*child)(void))
{
    (void)before, (void)parent, (void)child;
    return 0;
}

#endif
