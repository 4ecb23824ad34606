/* The ends that LLVM cannot return from: a crash, and running out of stack, memory or time. Each
 * becomes an error message and an exit status. */
#ifndef IOC_IOC_CRASH_H
#define IOC_IOC_CRASH_H

#include <stddef.h>

void crash_install_handlers(void);

/* The exit status from now on. */
void crash_set_status(int status);

/* Calls `work` such that an overflow of this thread's stack, of `size` bytes, is reported. */
void *crash_watch_stack(void *(*work)(void *), void *argument, size_t size);

#endif
