/* The cache of successful builds from source. Every failure here is only a miss. */
#ifndef IOC_RUNTIME_SOURCE_CACHE_H
#define IOC_RUNTIME_SOURCE_CACHE_H

#include "container/sha256.h"
#include "runtime-loader/source/compiler.h"

#include <limits.h>
#include <time.h>

/* The lengths of names. Those of cache_keep_file() appear in every backtrace. */
enum {
    CACHE_ENTRY_DIGITS = 2 * sizeof(struct digest),
    CACHE_FOLDER_DIGITS = 16
};

struct cache_slot {
    struct digest key;
    char path[PATH_MAX];
    struct timespec opened; /* before the compiler started */
};

/* Returns false if the cache is off or this build must not be cached. */
bool cache_find_slot(const struct compilation *job, const char *compiler, struct cache_slot *slot);

/* Fills in the job's results. */
bool cache_load(const struct cache_slot *slot, struct compilation *job);
void cache_store(const struct cache_slot *slot, const struct compilation *job,
                 const struct bytes *depfile);

/* Keeps a file for other tools to read, as `name` in a folder that its contents and the number of
 * the copy decide, and gives its path. This works even if builds are not cached. */
bool cache_keep_file(const void *data, size_t size, unsigned copy, const char *name,
                     char path[PATH_MAX]);

#endif
