/* Timing a range of local sizes.
 *
 * A size that the kernel was not written for may crash it. So the progress is in memory that the
 * supervising process shares, and a new child goes on from the next size. */
#ifndef IOC_TOOLS_ANALYZE_SWEEP_H
#define IOC_TOOLS_ANALYZE_SWEEP_H

#include "tools/analyze/launch.h"

struct sweep_best {
    bool found;
    struct extent local;
    double median;
};

struct sweep {
    unsigned next;
    bool trying; /* size `next` - 1 is being run */
    struct sweep_best best, best_alike;
};

/* The size to run first: `given`, unless it is none and the kernel cannot run without one. */
struct extent sweep_first(const struct launch *launch, struct extent given);

/* Prints a line for each size, and then the best. `outputs` are those of the first run. */
void sweep_run(struct sweep *sweep, const struct launch *launch, const struct array *outputs,
               const struct settings *settings);

#endif
