/* The pieces in which a block of work-groups is dealt to the threads. */
#ifndef IOC_RUNTIME_CPU_DEAL_H
#define IOC_RUNTIME_CPU_DEAL_H

#include "container/cpu_abi.h"

#include <stdbool.h>

struct deal {
    uint64_t count;         /* of patches, or else of groups */
    uint64_t grain;         /* a thread takes a multiple of this many */
    uint64_t patch_size[3]; /* in groups; zeros if there are no patches */
};

/* A box of groups within the block. */
struct patch {
    uint64_t first[3], size[3];
};

/* `threads` is at least 1. Without CPU_KERNEL_PREFERS_PATCHES, a patch is part of one row. */
struct deal cpu_plan_deal(const struct cpu_kernel *kernel, const struct cpu_launch *block,
                          bool has_local_memory, uint64_t threads);

struct patch cpu_nth_patch(const struct deal *deal, const struct cpu_launch *block, uint64_t n);

#endif
