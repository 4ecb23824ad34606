/* Images and samplers in the calling convention of cpu_abi.h. This is both C and OpenCL C.
 *
 * An image argument is the address of a `struct cpu_image`, which must not change while the kernel
 * runs. Its pixels count as a buffer for `vector_buffer_limit`. They need no alignment, and no
 * padding after them. A sampler argument is a 64-bit `enum cpu_sampler`.
 *
 * Stored binaries depend on all of this. Fields and constants may only be appended.
 */
#ifndef IOC_CONTAINER_CPU_IMAGE_H
#define IOC_CONTAINER_CPU_IMAGE_H

#include "container/cpu_types.h"

/* One of each group, or'ed together. They equal OpenCL C's CLK_ constants. */
enum cpu_sampler {
    CPU_SAMPLER_UNNORMALISED = 0,
    CPU_SAMPLER_NORMALISED = 1,

    CPU_SAMPLER_ADDRESS_NONE = 0,
    CPU_SAMPLER_CLAMP_TO_EDGE = 2,
    CPU_SAMPLER_CLAMP = 4,
    CPU_SAMPLER_REPEAT = 6,
    CPU_SAMPLER_MIRRORED_REPEAT = 8,

    CPU_SAMPLER_NEAREST = 0x10,
    CPU_SAMPLER_LINEAR = 0x20
};

/* What a channel's bits mean. */
enum cpu_encoding {
    CPU_ENCODING_UNORM,
    CPU_ENCODING_SNORM,
    CPU_ENCODING_UNSIGNED,
    CPU_ENCODING_SIGNED,
    CPU_ENCODING_FLOAT, /* `half` if it has 16 bits */
    CPU_ENCODING_SRGB   /* alpha is UNORM */
};

/* The formats that a kernel has short cuts for. It treats a value that it does not know as ANY. */
enum cpu_layout {
    CPU_LAYOUT_ANY,
    CPU_LAYOUT_FOUR_WORDS, /* 32 bits each of red, green, blue and alpha, in that order */
    CPU_LAYOUT_ONE_WORD,   /* 32 bits of red, or of depth */
    CPU_LAYOUT_FOUR_BYTES  /* four channels in any order, neither SNORM nor SRGB */
};

struct cpu_image_format {
    uint32_t channel_order, channel_type; /* as in cl_image_format */
    uint32_t layout, encoding;
    uint32_t pixel_size; /* bytes: 1, 2, 4 or 8, or 16 for FOUR_WORDS */
    /* Red, green, blue and alpha each have `bits` bits from bit `shift` of the pixel, or none.
     * Where red shares its bits with others, as in CL_LUMINANCE, a write stores red. */
    uint8_t shift[4], bits[4];
};

/* Pixel (x, y, z) is number x + y * row_pitch + z * slice_pitch of `pixels`. In an array of either
 * kind z is the layer, and `depth` the number of layers. A dimension that is absent has size 1. */
struct cpu_image {
    CPU_IMAGE_MEMORY void *pixels;
    uint64_t slice_pitch; /* in pixels, not bytes */
    uint32_t row_pitch;   /* likewise */
    int32_t width, height, depth;
    struct cpu_image_format format;
};

#endif
