/* Each thread's own copies of the buffers that a kernel only adds to: see cpu_kernel_extras. */
#ifndef IOC_RUNTIME_CPU_TALLIES_H
#define IOC_RUNTIME_CPU_TALLIES_H

#include "runtime-loader/core/device.h"

enum {
    CPU_MOST_TALLIES = 4
};

/* A thread's room holds a copy of the argument block, and then one of each buffer. */
struct cpu_tallies {
    size_t room_size; /* 0 if the launch has none */
    size_t block_size;
    unsigned count;
    struct cpu_tally {
        void *shared;
        size_t words;
        size_t in_block, in_room; /* the offsets of its pointer, and of its copy */
    } buffers[CPU_MOST_TALLIES];
};

/* `chosen` has a bit for each such argument. Gives none unless the launch is large enough to pay
 * for them. */
void cpu_tallies_plan(struct cpu_tallies *tallies, const struct container_kernel *info,
                      const struct argument *arguments, uint64_t chosen, uint64_t items_per_thread);

/* The kernel then takes `room` for its argument block. */
void cpu_tallies_start(const struct cpu_tallies *tallies, const char *block, char *room);
void cpu_tallies_add_up(const struct cpu_tallies *tallies, const char *room);

#endif
