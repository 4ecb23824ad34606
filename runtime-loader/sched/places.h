/* Which processor each of a pool's threads is on.
 *
 * When most processors are busy, Linux does not look far for an idle one. A woken worker can then
 * wait for milliseconds behind another while a processor stands idle. Pinning would cure that, but
 * it does harm when other programs run. So a worker moves once, and is left free to be moved again.
 */
#ifndef IOC_RUNTIME_SCHED_PLACES_H
#define IOC_RUNTIME_SCHED_PLACES_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    MAX_SEATS = 1024
};

/* All zeros at first. */
struct places {
    _Atomic uint16_t of_seat[MAX_SEATS]; /* the processor's number plus one, or zero */
};

/* Records where the calling thread is. */
void places_note(struct places *places, unsigned seat);

/* The same, but first moves to a free processor if another of the `count` seats is on this one. */
void places_settle(struct places *places, unsigned seat, unsigned count);

/* For a thread that is about to sleep. */
void places_leave(struct places *places, unsigned seat);

#endif
