/* Which memories hold the current value of each byte of a buffer. */
#ifndef IOC_RUNTIME_GPU_SPANS_H
#define IOC_RUNTIME_GPU_SPANS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    size_t start, end;
    uint64_t holders; /* a bit for each memory; never empty */
};

/* The spans are in order and cover the buffer. */
struct spans {
    struct span *items;
    size_t count, capacity;
};

bool spans_init(struct spans *spans, size_t size, uint64_t holders);
void spans_free(struct spans *spans);

/* Cuts spans so that items `first` up to `last` cover just these bytes, of which there must be
 * some. Returns false if memory ran out. */
bool spans_isolate(struct spans *spans, size_t start, size_t end, size_t *first, size_t *last);

/* Joins neighbours that have the same holders. */
void spans_merge(struct spans *spans);

/* The memories that hold all of these bytes. */
uint64_t spans_holders(const struct spans *spans, size_t start, size_t end);

#endif
