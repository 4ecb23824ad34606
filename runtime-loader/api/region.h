/* The arithmetic of rectangles of bytes. */
#ifndef IOC_RUNTIME_API_REGION_H
#define IOC_RUNTIME_API_REGION_H

#include "runtime-loader/core/device.h"

/* Rows that do not overlap each other, in rising order. */
struct region {
    struct place place;
    size_t size[3]; /* bytes, rows, slices */
};

static inline struct region region_of_run(cl_mem buffer, size_t offset, size_t size)
{
    return (struct region){{buffer, NULL, offset, size, size}, {size, 1, 1}};
}

/* Gives the default to pitches that are zero, and sets the offset from `origin`. Returns false if
 * the region is empty, overflows, has too small a pitch, or lies outside its buffer. */
bool region_resolve(struct region *region, const size_t origin[3]);

/* From the first byte to the last, with the gaps between rows, which a write must keep. */
struct use region_use(const struct region *region, enum access access);

/* Whether two regions of memory objects have a byte in common. */
bool regions_overlap(const struct region *a, const struct region *b);

#endif
