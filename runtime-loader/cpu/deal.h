/* The pieces in which a block of work-groups is dealt to the threads. */
#ifndef IOC_RUNTIME_CPU_DEAL_H
#define IOC_RUNTIME_CPU_DEAL_H

#include "container/cpu_abi.h"

#include <stdbool.h>

struct deal {
    uint64_t count; /* of patches, or else of groups */
    uint64_t grain; /* a thread takes a multiple of this many */
    /* The groups in a whole patch along x and y, or zeros if there are no patches. */
    uint64_t across, down;
};

/* A rectangle of groups in one plane of the block. */
struct patch {
    uint64_t first[3];
    uint64_t across, down;
};

/* `threads` is at least 1. A patch has several rows only with CPU_KERNEL_PREFERS_PATCHES. */
struct deal cpu_plan_deal(const struct cpu_kernel *kernel, const struct cpu_launch *block,
                          bool has_local_memory, uint64_t threads);

struct patch cpu_nth_patch(const struct deal *deal, const struct cpu_launch *block, uint64_t n);

#endif
