#include "runtime-loader/layer/handles.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>

struct keyed {
    const void *handle;
    void *value;
};

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct keyed *)a)->handle,
              right = (uintptr_t)((const struct keyed *)b)->handle;
    return (left > right) - (left < right);
}

bool handles_add(struct handles *all, const void *handle, void *value)
{
    struct keyed *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct keyed){handle, value};
    pthread_mutex_lock(&all->lock);
    struct keyed **node = tsearch(entry, &all->tree, compare);
    bool is_added = node && *node == entry;
    if (node)
        (*node)->value = value;
    pthread_mutex_unlock(&all->lock);
    if (!is_added)
        free(entry);
    return node;
}

static void *find(struct handles *all, const void *handle, bool removes)
{
    pthread_mutex_lock(&all->lock);
    struct keyed **node = tfind(&(struct keyed){handle, NULL}, &all->tree, compare);
    struct keyed *entry = node ? *node : NULL;
    void *value = entry ? entry->value : NULL;
    if (entry && removes) {
        tdelete(entry, &all->tree, compare);
        free(entry);
    }
    pthread_mutex_unlock(&all->lock);
    return value;
}

void *handles_find(struct handles *all, const void *handle)
{
    return find(all, handle, false);
}

void handles_remove(struct handles *all, const void *handle)
{
    find(all, handle, true);
}
