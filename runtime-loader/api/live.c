#include "runtime-loader/api/live.h"

#include <pthread.h>

enum {
    BUCKET_COUNT = 4093
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct live_entry *buckets[BUCKET_COUNT];

/* Returns the link that points to the entry of `handle`, or the empty one where it belongs. */
static struct live_entry **find(const void *handle)
{
    struct live_entry **link = &buckets[(uintptr_t)handle % BUCKET_COUNT];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

void live_add(struct live_entry *entry, void *handle)
{
    *entry = (struct live_entry){NULL, handle};
    pthread_mutex_lock(&lock);
    *find(handle) = entry;
    pthread_mutex_unlock(&lock);
}

void live_remove(const struct live_entry *entry)
{
    pthread_mutex_lock(&lock);
    *find(entry->handle) = entry->next;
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
