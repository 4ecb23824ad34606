#include "tools/trace/layer/layer.h"

#include <search.h>
#include <stdlib.h>

struct table_entry {
    const void *handle;
    void *block;
};

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct table_entry *)a)->handle;
    uintptr_t right = (uintptr_t)((const struct table_entry *)b)->handle;
    return (left > right) - (left < right);
}

static struct table_entry *find(const struct table *table, const void *handle)
{
    void *node = tfind(&(struct table_entry){.handle = handle}, &table->root, compare);
    return node ? *(struct table_entry **)node : NULL;
}

void *table_get(const struct table *table, const void *handle)
{
    const struct table_entry *entry = find(table, handle);
    return entry ? entry->block : NULL;
}

void table_put(struct table *table, const void *handle, void *block)
{
    struct table_entry *entry = find(table, handle);
    if (entry) {
        tdelete(entry, &table->root, compare);
        free(entry->block);
        free(entry);
    }
    if (!block)
        return;
    entry = malloc(sizeof *entry);
    if (entry)
        *entry = (struct table_entry){handle, block};
    if (!entry || !tsearch(entry, &table->root, compare)) {
        free(entry);
        free(block);
    }
}
