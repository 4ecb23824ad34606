/* What the runtime takes from glibc and Android's C library lacks. A build for Android includes
 * this ahead of each file. */
#ifndef IOC_RUNTIME_SYSTEM_ANDROID_LIBC_H
#define IOC_RUNTIME_SYSTEM_ANDROID_LIBC_H

#include "runtime-loader/system/twalk_r.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>

#if __ANDROID_API__ < 30
#error "the runtime needs API level 30, for memfd_create and pthread_cond_clockwait"
#endif

/* There is only OpenGL ES. */
#define GL_EXTENSIONS ""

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

#endif
