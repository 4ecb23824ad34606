/* Each thread's local memory and scratch memory. It lasts until the thread exits. */
#ifndef IOC_RUNTIME_CPU_WORKSPACE_H
#define IOC_RUNTIME_CPU_WORKSPACE_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the calling thread's workspace at least this large. Its contents may be lost. */
bool cpu_workspace_reserve(size_t size, size_t local_size);

/* Aligned to a page. */
char *cpu_workspace(void);

#endif
