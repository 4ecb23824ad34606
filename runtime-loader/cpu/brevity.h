/* Whether a kernel's launches are over so soon that one thread should have a head start.
 *
 * Sharing a launch moves its data between caches, which can take several times as long as the work.
 * The others still join once the head start is over, so a wrong guess costs little.
 */
#ifndef IOC_RUNTIME_CPU_BREVITY_H
#define IOC_RUNTIME_CPU_BREVITY_H

#include <stdatomic.h>
#include <stdint.h>

/* A zeroed one is new. Any threads may use it at once. */
struct brevity {
    /* If positive, how many launches in a row may outlast their head start. If negative, how many
     * short ones must pass before it is tried again. */
    _Atomic int32_t standing;
    _Atomic uint64_t items; /* in the last short launch */
};

/* In nanoseconds, or 0 for none. */
uint32_t brevity_head_start(const struct brevity *self, uint64_t items);

void brevity_record(struct brevity *self, uint64_t items, uint32_t head_start,
                    uint64_t nanoseconds);

#endif
