#include "runtime-loader/gpu/spans.h"

#include <stdlib.h>
#include <string.h>

bool spans_init(struct spans *spans, size_t size, uint64_t holders)
{
    *spans = (struct spans){malloc(sizeof *spans->items), 1, 1};
    if (spans->items)
        spans->items[0] = (struct span){0, size, holders};
    return spans->items;
}

void spans_free(struct spans *spans)
{
    free(spans->items);
}

/* Returns the span that has the byte, or the count if it is past the end. */
static size_t find(const struct spans *spans, size_t offset)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Makes a span start at `offset`, and returns it. */
static size_t cut(struct spans *spans, size_t offset)
{
    size_t i = find(spans, offset);
    if (i == spans->count || spans->items[i].start == offset)
        return i;
    memmove(&spans->items[i + 1], &spans->items[i], (spans->count++ - i) * sizeof *spans->items);
    spans->items[i].end = spans->items[i + 1].start = offset;
    return i + 1;
}

bool spans_isolate(struct spans *spans, size_t start, size_t end, size_t *first, size_t *last)
{
    if (spans->count + 2 > spans->capacity) {
        size_t capacity = 2 * spans->count + 2;
        struct span *items = realloc(spans->items, capacity * sizeof *items);
        if (!items)
            return false;
        spans->items = items;
        spans->capacity = capacity;
    }
    *first = cut(spans, start);
    *last = cut(spans, end);
    return true;
}

void spans_merge(struct spans *spans)
{
    size_t kept = 0;
    for (size_t i = 1; i < spans->count; i++) {
        if (spans->items[i].holders == spans->items[kept].holders)
            spans->items[kept].end = spans->items[i].end;
        else
            spans->items[++kept] = spans->items[i];
    }
    spans->count = kept + 1;
}

uint64_t spans_holders(const struct spans *spans, size_t start, size_t end)
{
    uint64_t holders = UINT64_MAX;
    for (size_t i = find(spans, start); i < spans->count && spans->items[i].start < end; i++)
        holders &= spans->items[i].holders;
    return holders;
}
