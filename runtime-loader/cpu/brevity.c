#include "runtime-loader/cpu/brevity.h"

#include <stdbool.h>

enum {
    HEAD_START = 5000, /* nanoseconds */
    SHORT_LAUNCH = 15000,
    /* The first launch on one thread still has to fetch the others' data. */
    CHANCES = 3,
    PAUSE = 100
};

uint32_t brevity_head_start(const struct brevity *self, uint64_t items)
{
    return self->standing > 0 && items / 2 <= self->items ? HEAD_START : 0;
}

void brevity_record(struct brevity *self, uint64_t items, uint32_t head_start, uint64_t nanoseconds)
{
    int32_t standing = self->standing;
    bool is_short = nanoseconds <= SHORT_LAUNCH;
    if (head_start && nanoseconds > head_start)
        standing = standing > 1 ? standing - 1 : -PAUSE;
    else if (is_short)
        standing = standing < 0 ? standing + 1 : CHANCES;
    atomic_store_explicit(&self->standing, standing, memory_order_relaxed);
    if (is_short)
        atomic_store_explicit(&self->items, items, memory_order_relaxed);
}
