/* A hash table with linear probing, which is never more than half full. */
#include "runtime-loader/cpu/origins.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

/* The slot's entry, or the free one where it belongs. */
static struct origin *find(const struct origins *origins, uintptr_t slot)
{
    size_t at = slot * 0x9e3779b97f4a7c15 >> 32;
    for (;; at++) {
        struct origin *entry = &origins->entries[at & (origins->capacity - 1)];
        if (!entry->slot || entry->slot == slot)
            return entry;
    }
}

static bool grow(struct origins *origins)
{
    size_t capacity = origins->capacity ? 2 * origins->capacity : FIRST_CAPACITY;
    struct origins larger = {calloc(capacity, sizeof(struct origin)), origins->count, capacity};
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < origins->capacity; i++) {
        if (origins->entries[i].slot)
            *find(&larger, origins->entries[i].slot) = origins->entries[i];
    }
    free(origins->entries);
    *origins = larger;
    return true;
}

void origins_put(struct origins *origins, struct origin origin)
{
    if (2 * origins->count >= origins->capacity && !grow(origins))
        return;
    struct origin *entry = find(origins, origin.slot);
    origins->count += !entry->slot;
    *entry = origin;
}

const struct origin *origins_get(const struct origins *origins, uintptr_t slot)
{
    const struct origin *entry = origins->count ? find(origins, slot) : NULL;
    return entry && entry->slot ? entry : NULL;
}

void origins_free(struct origins *origins)
{
    free(origins->entries);
    *origins = (struct origins){0};
}
