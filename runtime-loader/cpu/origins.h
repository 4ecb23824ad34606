/* For each place in memory that holds a pointer, the extent that the pointer came from. */
#ifndef IOC_RUNTIME_CPU_ORIGINS_H
#define IOC_RUNTIME_CPU_ORIGINS_H

#include "container/cpu_abi.h"

struct origin {
    uintptr_t slot; /* never zero */
    uintptr_t pointer;
    struct cpu_extent extent;
};

/* Starts as zeros. */
struct origins {
    struct origin *entries;
    size_t count, capacity;
};

/* Does nothing if memory has run out. */
void origins_put(struct origins *origins, struct origin origin);

/* Returns NULL if nothing was put for `slot`. */
const struct origin *origins_get(const struct origins *origins, uintptr_t slot);

void origins_free(struct origins *origins);

#endif
