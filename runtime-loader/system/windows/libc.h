/* What the runtime takes from glibc and MinGW's C library lacks. A build for Windows includes this
 * ahead of each file. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_LIBC_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_LIBC_H

#include "runtime-loader/system/twalk_r.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/types.h>

/* There is neither GLX nor EGL. */
#define GL_EXTENSIONS ""

#define O_CLOEXEC O_NOINHERIT
#define O_NONBLOCK 0

#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)

/* The value is in UTF-8, and is never freed. */
char *utf8_getenv(const char *name);
#define getenv utf8_getenv
/* The same, but NULL in a process that was elevated: its variables come from one that was not. */
char *secure_getenv(const char *name);

ssize_t pread(int file, void *data, size_t size, off_t offset);
void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size);
char *strsep(char **rest, const char *separators);

#endif
