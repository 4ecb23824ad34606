/* What the runtime does for a kernel that uses device-side enqueue: see container/cpu_enqueue.h. */
#ifndef IOC_RUNTIME_CPU_ENQUEUE_H
#define IOC_RUNTIME_CPU_ENQUEUE_H

#include "container/cpu_enqueue.h"

typedef int64_t cpu_server(const struct cpu_request *request);
cpu_server cpu_serve;

#endif
