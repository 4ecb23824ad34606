/* From coordinates to pixels on the CPU (OpenCL C 1.2, sections 8.2 and 8.4).
 *
 * A place is (x, y, z), where z is the layer of an array. No access leaves the image, even where
 * the specification would allow it: programs written for GPUs rely on that.
 */
#ifndef IOC_BUILTINS_LIBRARY_IMAGE_SAMPLING_H
#define IOC_BUILTINS_LIBRARY_IMAGE_SAMPLING_H

#include "builtins/library/image_pixels.h"

/* An image, with what its type says. All but `image` is constant once a built-in is inlined. */
struct view {
    image image;
    int dimensions;
    bool is_array;
    enum kind kind;
};

HELPER enum cpu_sampler addressing(uint sampler) { return sampler & 0xe; }

HELPER int size_along(struct view view, int axis)
{
    if (axis >= view.dimensions && !(axis == 2 && view.is_array))
        return 1;
    return axis == 0 ? view.image->width : axis == 1 ? view.image->height : view.image->depth;
}

/* Layers are left out. */
HELPER bool is_inside(struct view view, int3 place)
{
    bool inside = true;
    UNROLLED (axis, 3)
        inside &= axis >= view.dimensions || (uint)place[axis] < (uint)size_along(view, axis);
    return inside;
}

HELPER uint to_edge(struct view view, int3 place, int axis)
{
    return clamp(place[axis], 0, size_along(view, axis) - 1);
}

HELPER size_t pixel_number(struct view view, uint x, uint y, uint z)
{
    return x + ((size_t)y * view.image->row_pitch + z * view.image->slice_pitch);
}

HELPER void write_at(struct view view, int3 place, uint4 colour)
{
    if (is_inside(view, place))
        write_pixel(view.image, pixel_number(view, place.x, place.y, to_edge(view, place, 2)),
                    colour, view.kind);
}

/* The specification allows integer coordinates with no filtering, scaling or repetition. */
HELPER uint4 read_at(struct view view, uint sampler, int3 place)
{
    size_t number = pixel_number(view, to_edge(view, place, 0), to_edge(view, place, 1),
                                 to_edge(view, place, 2));
    uint4 colour = read_pixel(view.image, number, view.kind);
    if (addressing(sampler) != CPU_SAMPLER_CLAMP)
        return colour;
    bool inside = is_inside(view, place);
    uint4 border = (uint4)(0, 0, 0, pick(view.image->format.bits[3], 0U, one(view.kind == REAL)));
    return inside ? colour : border;
}

HELPER float to_pixels(float x, int size, uint sampler)
{
    if (!(sampler & CPU_SAMPLER_NORMALISED))
        return x;
    if (addressing(sampler) == CPU_SAMPLER_REPEAT)
        x -= floor(x);
    else if (addressing(sampler) == CPU_SAMPLER_MIRRORED_REPEAT)
        x = fabs(x - 2 * rint(0.5f * x));
    return x * size;
}

/* Whatever is far outside the image stays outside, and so does the pixel after it. */
HELPER int to_index(float whole) { return (int)clamp(whole, -2.0f, 0x1p30f); }

/* `index` is at most one pixel outside. A mirrored image repeats its edge, as clamping does. */
HELPER int wrap(int index, int size, uint sampler)
{
    if (addressing(sampler) != CPU_SAMPLER_REPEAT)
        return index;
    return pick(index < 0, size - 1, pick(index >= size, 0, index));
}

HELPER uint4 read_nearest(struct view view, uint sampler, float3 at, int3 place)
{
    UNROLLED (axis, 3) {
        int size = size_along(view, axis);
        if (axis < view.dimensions)
            place[axis] = wrap(to_index(floor(at[axis])), size, sampler);
    }
    return read_at(view, sampler, place);
}

HELPER float4 read_linear(struct view view, uint sampler, float3 at, int3 place)
{
    int3 low = place, high = place;
    float3 fraction = 0;
    UNROLLED (axis, 3) {
        if (axis >= view.dimensions)
            continue;
        float x = at[axis] - 0.5f;
        fraction[axis] = x - floor(x);
        low[axis] = wrap(to_index(floor(x)), size_along(view, axis), sampler);
        high[axis] = wrap(to_index(floor(x)) + 1, size_along(view, axis), sampler);
    }

    /* Bit n of `corner` chooses the side along axis n. Unrolling would gain little for its size. */
    float4 sum = 0;
#pragma nounroll
    for (int corner = 0; corner < 1 << view.dimensions; corner++) {
        float weight = 1;
        UNROLLED (axis, 3) {
            bool is_high = axis < view.dimensions && (corner >> axis & 1);
            place[axis] = pick(is_high, high[axis], low[axis]);
            weight *= pick(is_high, fraction[axis], 1 - fraction[axis]);
        }
        float4 colour = as_float4(read_at(view, sampler, place));
        UNROLLED (c, 4)
            sum[c] = mad(weight, colour[c], sum[c]);
    }
    return sum;
}

HELPER uint4 read_at(struct view view, uint sampler, float3 at)
{
    int3 layer = (int3)(0, 0, view.is_array ? to_index(rint(at.z)) : 0);
    UNROLLED (axis, 3)
        if (axis < view.dimensions)
            at[axis] = to_pixels(at[axis], size_along(view, axis), sampler);
    if (view.kind == REAL && (sampler & CPU_SAMPLER_LINEAR))
        return as_uint4(read_linear(view, sampler, at, layer));
    return read_nearest(view, sampler, at, layer);
}

#endif
