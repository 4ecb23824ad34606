#include "support/map.h"

#include <stdint.h>

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *find(const struct map *map, const void *key)
{
    size_t at = (size_t)(((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 64;
    map->entries = ARENA_NEW(map->arena, struct map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const struct map *map, const void *key)
{
    return map->capacity ? find(map, key)->value : NULL;
}

void map_put(struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_entry *entry = find(map, key);
    if (!entry->key)
        map->count++;
    entry->key = key;
    entry->value = value;
}
