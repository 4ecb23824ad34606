#include "runtime-loader/api/region.h"

#include "runtime-loader/api/memory.h"

/* Finds the offset of byte x of row y of slice z. Returns false on overflow. */
static bool locate(const struct place *place, size_t x, size_t y, size_t z, size_t *offset)
{
    return !__builtin_mul_overflow(y, place->row_pitch, &y) &&
           !__builtin_mul_overflow(z, place->slice_pitch, &z) &&
           !__builtin_add_overflow(x, y, offset) && !__builtin_add_overflow(*offset, z, offset);
}

bool region_resolve(struct region *region, const size_t origin[3])
{
    struct place *place = &region->place;
    const size_t *size = region->size;
    size_t rows, extent;
    if (!size[0] || !size[1] || !size[2])
        return false;
    if (!place->row_pitch)
        place->row_pitch = size[0];
    if (place->row_pitch < size[0] || __builtin_mul_overflow(place->row_pitch, size[1], &rows))
        return false;
    if (!place->slice_pitch)
        place->slice_pitch = rows;
    return place->slice_pitch >= rows &&
           locate(place, origin[0], origin[1], origin[2], &place->offset) &&
           locate(place, size[0], size[1] - 1, size[2] - 1, &extent) &&
           (!place->buffer || memory_contains(place->buffer, place->offset, extent));
}

struct use region_use(const struct region *region, enum access access)
{
    const struct place *place = &region->place;
    const size_t *size = region->size;
    size_t extent = size[0] + (size[1] - 1) * place->row_pitch + (size[2] - 1) * place->slice_pitch;
    if (access == ACCESS_OVERWRITE && extent != size[0] * size[1] * size[2])
        access = ACCESS_MODIFY;
    return (struct use){place->buffer, place->offset, extent, access};
}

static size_t row_start(const struct region *region, size_t row)
{
    const struct place *place = &region->place;
    return place->buffer->origin + place->offset + row % region->size[1] * place->row_pitch +
           row / region->size[1] * place->slice_pitch;
}

/* One merging pass finds any two rows that meet. */
bool regions_overlap(const struct region *a, const struct region *b)
{
    if (memory_root(a->place.buffer) != memory_root(b->place.buffer))
        return false;
    for (size_t i = 0, j = 0; i < a->size[1] * a->size[2] && j < b->size[1] * b->size[2];) {
        size_t in_a = row_start(a, i), in_b = row_start(b, j);
        if (in_a + a->size[0] <= in_b)
            i++;
        else if (in_b + b->size[0] <= in_a)
            j++;
        else
            return true;
    }
    return false;
}
