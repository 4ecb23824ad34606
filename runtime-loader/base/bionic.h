/* What the runtime takes from glibc and Android's C library lacks. A build for Android includes
 * this ahead of each file. */
#ifndef IOC_RUNTIME_BASE_BIONIC_H
#define IOC_RUNTIME_BASE_BIONIC_H

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* The runtime has a `struct entry` of its own. */
#define entry bionic_entry
#include <search.h>
#undef entry

#if __ANDROID_API__ < 30
#error "the runtime needs API level 30, for memfd_create and pthread_cond_clockwait"
#endif

#define PTHREAD_MUTEX_ADAPTIVE_NP PTHREAD_MUTEX_NORMAL

/* No thread can be cancelled. */
#define pthread_setcancelstate(state, before) ((void)(state), (void)(before))
#define PTHREAD_CANCEL_DISABLE 1

/* After this failure, a thread inherits its creator's processors. */
#define pthread_attr_setaffinity_np(attributes, size, mask) ENOSYS

/* A child then gets those of the application's descriptors that are not closed on exec. */
#define posix_spawn_file_actions_addclosefrom_np(actions, first) 0

static inline char *secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) ? NULL : getenv(name);
}

static _Thread_local struct {
    void (*visit)(const void *node, VISIT order, void *data);
    void *data;
} bionic_walk;

static inline void bionic_visit(const void *node, VISIT order, int depth)
{
    (void)depth;
    bionic_walk.visit(node, order, bionic_walk.data);
}

static inline void twalk_r(const void *root, void (*visit)(const void *, VISIT, void *), void *data)
{
    bionic_walk.visit = visit;
    bionic_walk.data = data;
    twalk(root, bionic_visit);
}

#endif
