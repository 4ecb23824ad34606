#include "runtime-loader/sched/places.h"

#include <sched.h>
#include <stdbool.h>

static unsigned place_of(const struct places *places, unsigned seat)
{
    return atomic_load_explicit(&places->of_seat[seat], memory_order_relaxed);
}

/* Every launch reads the table, so it is written only when something has changed. */
static void set_place(struct places *places, unsigned seat, unsigned place)
{
    if (place_of(places, seat) != place)
        atomic_store_explicit(&places->of_seat[seat], (uint16_t)place, memory_order_relaxed);
}

static unsigned own_place(void)
{
    return (unsigned)(sched_getcpu() + 1);
}

static bool is_taken(const struct places *places, unsigned place, unsigned seat, unsigned count)
{
    for (unsigned other = 0; other < count; other++)
        if (other != seat && place_of(places, other) == place)
            return true;
    return false;
}

static void move_to_free_processor(struct places *places, unsigned seat, unsigned count)
{
    cpu_set_t allowed, only;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (unsigned i = 0, start = place_of(places, seat); i < CPU_SETSIZE; i++) {
        unsigned processor = (start + i) % CPU_SETSIZE;
        if (!CPU_ISSET(processor, &allowed) || is_taken(places, processor + 1, seat, count))
            continue;
        set_place(places, seat, processor + 1);
        CPU_ZERO(&only);
        CPU_SET(processor, &only);
        if (sched_setaffinity(0, sizeof only, &only) == 0)
            sched_setaffinity(0, sizeof allowed, &allowed);
        return;
    }
}

void places_note(struct places *places, unsigned seat)
{
    set_place(places, seat, own_place());
}

void places_settle(struct places *places, unsigned seat, unsigned count)
{
    unsigned place = own_place();
    /* Of two workers that meet, the one that has moved sees to it. Seat 0 never does. */
    if (!place || (place == place_of(places, seat) && place != place_of(places, 0)))
        return;
    set_place(places, seat, place);
    if (is_taken(places, place, seat, count))
        move_to_free_processor(places, seat, count);
}

void places_leave(struct places *places, unsigned seat)
{
    set_place(places, seat, 0);
}
