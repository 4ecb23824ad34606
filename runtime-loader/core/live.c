#include "runtime-loader/core/live.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FIRST_BUCKET_COUNT = 1024
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct live_entry *first_buckets[FIRST_BUCKET_COUNT], **buckets = first_buckets;
static size_t bucket_count = FIRST_BUCKET_COUNT, entry_count;

/* The multiplication spreads handles that are evenly spaced, as the allocator's are. */
static struct live_entry **bucket_of(const void *handle)
{
    return &buckets[((uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> 32) * bucket_count >> 32];
}

/* Returns the link that points to the entry of `handle`, or the empty one that ends its bucket. */
static struct live_entry **find(const void *handle)
{
    struct live_entry **link = bucket_of(handle);
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void insert(struct live_entry *entry)
{
    struct live_entry **bucket = bucket_of(entry->handle);
    entry->next = *bucket;
    *bucket = entry;
}

/* If memory runs out, the buckets only grow longer. */
static void grow(void)
{
    struct live_entry **old = buckets, **fresh = calloc(4 * bucket_count, sizeof(void *));
    size_t old_count = bucket_count;
    if (!fresh)
        return;
    buckets = fresh;
    bucket_count *= 4;
    for (size_t i = 0; i < old_count; i++) {
        for (struct live_entry *next, *entry = old[i]; entry; entry = next) {
            next = entry->next;
            insert(entry);
        }
    }
    if (old != first_buckets)
        free(old);
}

void live_add(struct live_entry *entry, void *handle)
{
    entry->handle = handle;
    pthread_mutex_lock(&lock);
    if (++entry_count > bucket_count)
        grow();
    insert(entry);
    pthread_mutex_unlock(&lock);
}

void live_remove(const struct live_entry *entry)
{
    pthread_mutex_lock(&lock);
    *find(entry->handle) = entry->next;
    entry_count--;
    pthread_mutex_unlock(&lock);
}

bool live_hold(void *handle, enum object_kind kind)
{
    pthread_mutex_lock(&lock);
    bool held = *find(handle) && object_try_hold(handle);
    pthread_mutex_unlock(&lock);
    if (!held || object_is(handle, kind))
        return held;
    object_drop(handle);
    return false;
}
