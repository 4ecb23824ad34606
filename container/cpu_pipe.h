/* A pipe in the calling convention of cpu_abi.h. This is both C and OpenCL C.
 *
 * A pipe argument is the address of a `struct cpu_pipe`. The slots follow it, and packet number n
 * since the pipe was made is in slot n & mask. Stored binaries depend on all of this.
 */
#ifndef IOC_CONTAINER_CPU_PIPE_H
#define IOC_CONTAINER_CPU_PIPE_H

#include "container/cpu_types.h"

/* What the readers share, or the writers. It has a pair of cache lines to itself. */
struct cpu_pipe_end {
    int64_t allowance; /* packets, or free slots; below zero while claims are being refused */
    /* Counts of packets. Those before `passed_on` have been added to the other end's allowance. */
    uint64_t claimed, done, passed_on;
    uint64_t padding[12];
};

struct cpu_pipe {
    struct cpu_pipe_end readers, writers;
    uint32_t packet_size, capacity;
    uint32_t mask;
    uint32_t padding[29];
};

#endif
