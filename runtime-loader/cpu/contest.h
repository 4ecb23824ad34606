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

/* A zeroed one is new, and contender 0 leads it. Any threads may use it at once. */
struct contest {
    _Atomic uint32_t launches, samples, trials;
    _Atomic uint32_t doublings; /* of a grain, to make a piece that is long enough to time */
    _Atomic int64_t credit;     /* nanoseconds that trials may still lose */
    atomic_bool is_due;         /* a trial, for which the last chunk had no room */
    _Atomic float pace;         /* the leader's last, in nanoseconds for each work-item */
    _Atomic float verdict;      /* from -1 to 1; above 0 if contender 1 has been the faster */
};

/* Launches of very different sizes are judged apart. */
enum {
    CONTESTS_PER_KERNEL = 8
};
struct contest *contest_for(struct contest *contests, uint64_t items);

/* Counts a launch. Returns whether it is to be timed, or else left to the leader. */
bool contest_enter(struct contest *contest);
unsigned contest_leader(const struct contest *contest);

struct lap {
    uint64_t items, nanoseconds;
};

/* A launch that is timed. Its pieces start at multiples of `grain`. */
struct course {
    struct lap (*run)(const void *data, unsigned contender, uint64_t first, uint64_t end);
    const void *data;
    uint64_t grain;
    uint64_t items; /* in the whole launch */
};

/* Runs one thread's chunk of it, mostly with the leader. */
void contest_run(struct contest *contest, const struct course *course, uint64_t first,
                 uint64_t end);

#endif
