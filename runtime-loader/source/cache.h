/* The cache of successful builds from source. Every failure here is only a miss. */
#ifndef IOC_RUNTIME_SOURCE_CACHE_H
#define IOC_RUNTIME_SOURCE_CACHE_H

#include "runtime-loader/source/compiler.h"
#include "runtime-loader/source/sha256.h"

#include <limits.h>
#include <time.h>

struct cache_slot {
    struct digest key;
    char path[PATH_MAX];
    struct timespec opened; /* before the compiler started */
};

/* Returns false if the cache is off or this build must not be cached. */
bool cache_find_slot(const struct compilation *job, const char *compiler, struct cache_slot *slot);

/* Fills in the job's results. */
bool cache_load(const struct cache_slot *slot, struct compilation *job);
void cache_store(const struct cache_slot *slot, const struct compilation *job, const char *depfile);

#endif
