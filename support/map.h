/* A hash map from pointers to pointers. It cannot be iterated, so addresses never decide the
 * order of any output. */
#ifndef IOC_SUPPORT_MAP_H
#define IOC_SUPPORT_MAP_H

#include "support/arena.h"

/* Set `arena` and leave the rest zero to make an empty map. */
struct map {
    struct arena *arena;
    struct map_entry *entries;
    size_t count, capacity;
};

/* Returns NULL for an absent key. */
void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);

#endif
