/* The work-group size of a launch that leaves it to the device. */
#ifndef IOC_RUNTIME_CPU_GROUP_SIZE_H
#define IOC_RUNTIME_CPU_GROUP_SIZE_H

#include <stdint.h>

struct group_problem {
    uint64_t global[3];
    uint64_t limit; /* of the work-items in a group */
    uint64_t step;  /* see struct cpu_kernel */
    uint64_t width; /* of one vector */
    uint64_t threads;
    uint64_t fuses; /* not zero if neighbours along x run as one */
};

/* Each local size divides its global size. */
void cpu_choose_group_size(const struct group_problem *problem, uint64_t local[3]);

/* Makes the groups smaller, if they are too few for the threads to share evenly. */
void cpu_cut_groups(const uint64_t global[3], uint64_t local[3], uint64_t step, uint64_t threads);

#endif
