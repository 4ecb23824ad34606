/* Device-side enqueue in the calling convention of cpu_abi.h. This is both C and OpenCL C.
 *
 * A slice that uses it exports a pointer to a function, which the runtime sets when it loads the
 * slice. The function takes a `struct cpu_request`, and returns 64 bits. Queues and events are the
 * runtime's own addresses, and a queue argument is one.
 *
 * A block that is enqueued is a kernel whose first argument is a CONTAINER_ARG_BLOCK: the address
 * of a copy of its `struct cpu_block` and of what follows that. Stored binaries depend on all this.
 */
#ifndef IOC_CONTAINER_CPU_ENQUEUE_H
#define IOC_CONTAINER_CPU_ENQUEUE_H

#include "container/cpu_types.h"

#define CPU_HOST_SYMBOL "ioc_host"

/* Each is like the built-in of its name. */
enum cpu_service {
    CPU_GET_DEFAULT_QUEUE,
    CPU_ENQUEUE_KERNEL,
    CPU_ENQUEUE_MARKER,
    CPU_CREATE_USER_EVENT,
    CPU_RETAIN_EVENT,
    CPU_RELEASE_EVENT,
    CPU_SET_USER_EVENT_STATUS,
    CPU_CAPTURE_EVENT_PROFILING_INFO,
    CPU_GET_KERNEL_WORK_GROUP_SIZE,
    CPU_GET_KERNEL_PREFERRED_MULTIPLE,
    CPU_GET_KERNEL_SUB_GROUP_COUNT,
    CPU_GET_KERNEL_MAX_SUB_GROUP_SIZE
};

/* OpenCL C's ndrange_t. A local size of zero is for the runtime to choose. */
struct cpu_ndrange {
    uint32_t dimensions;
    uint64_t offset[3], global_size[3], local_size[3];
};

/* The start of Clang's record of a block. */
struct cpu_block {
    uint32_t size, alignment;
};

/* A service reads only the fields that its built-in has arguments for. */
struct cpu_request {
    uint64_t service;
    void *handle;   /* a queue, or an event */
    int64_t number; /* a kernel's place among the slice's blocks, from 1; or a status */
    const struct cpu_ndrange *range;
    const struct cpu_block *block;
    uint64_t size_count, wait_count;
    const uint64_t *sizes; /* of the block's `local` arguments */
    const void *wait_list; /* an array of events */
    void *result;          /* for an event, or for two times */
};

#endif
