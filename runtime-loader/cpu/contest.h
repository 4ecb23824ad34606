/* Choosing between two forms of a kernel by timing them on pieces of its launches.
 *
 * Which is faster can depend on the sizes and the data, as when lanes gather from rows that share a
 * cache set. Both give the same bits, so the choice changes no result. See CPU_KERNEL_HAS_RIVAL.
 */
#ifndef IOC_RUNTIME_CPU_CONTEST_H
#define IOC_RUNTIME_CPU_CONTEST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct contender {
    _Atomic uint64_t nanoseconds, items;
    _Atomic uint32_t pieces; /* that have been started */
};

/* A zeroed one is new. Any threads may use it at once. */
struct contest {
    _Atomic uint32_t launches;
    struct contender contenders[2];
};

/* Launches of very different sizes are judged apart. */
enum {
    CONTESTS_PER_KERNEL = 8
};
struct contest *contest_for(struct contest *contests, uint64_t items);

/* Counts a launch. Returns whether it is to be timed, or else left to the leader. */
bool contest_enter(struct contest *contest);
unsigned contest_leader(const struct contest *contest);

/* In a launch that is timed, chooses who runs the next piece, and its most grains. */
unsigned contest_start_piece(struct contest *contest, uint64_t *grains);
void contest_end_piece(struct contest *contest, unsigned contender, uint64_t items,
                       uint64_t nanoseconds);

#endif
