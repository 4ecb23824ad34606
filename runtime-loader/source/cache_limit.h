/* Keeps the cache's folder within IOC_CACHE_SIZE, by removing the entries used longest ago. */
#ifndef IOC_RUNTIME_SOURCE_CACHE_LIMIT_H
#define IOC_RUNTIME_SOURCE_CACHE_LIMIT_H

#include "runtime-loader/source/cache.h"

void cache_note_use(const struct cache_slot *slot);

/* To be called when `size` bytes have been stored in the slot. */
void cache_note_growth(const struct cache_slot *slot, size_t size);

#endif
