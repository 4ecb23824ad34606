#include "runtime-loader/sched/places.h"

#include "runtime-loader/system/thread.h"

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
    return (unsigned)(thread_processor() + 1);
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
    struct processor_set allowed;
    if (!thread_allowed(&allowed))
        return;
    for (unsigned i = 0, start = place_of(places, seat); i < 8 * sizeof allowed; i++) {
        unsigned processor = (start + i) % (8 * sizeof allowed);
        if (!(allowed.words[processor / 64] >> processor % 64 & 1) ||
            is_taken(places, processor + 1, seat, count))
            continue;
        set_place(places, seat, processor + 1);
        thread_move(processor, &allowed);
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
