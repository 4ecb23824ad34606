/* Reading and writing one pixel of an image on the CPU (OpenCL C 1.2, section 8.3).
 *
 * A colour is four words. They are the bits of floats unless the image holds plain integers.
 *
 * Every work-item takes the same side of a branch on the format, so the branch stays scalar. The
 * common layouts are inline and become vector code. The rest go to one function for each direction,
 * which follows the descriptor: a kernel may have hundreds of reads.
 */
#ifndef IOC_IR_BUILTINS_IMAGE_PIXELS_H
#define IOC_IR_BUILTINS_IMAGE_PIXELS_H

#include "container/cpu_image.h"
#include "ir/builtins/half.h"

typedef constant struct cpu_image *image;

/* What a built-in takes a colour's words to be. */
enum kind {
    REAL,
    SIGNED,
    UNSIGNED
};

#define PIXEL(T, from, number) ((global T *)(from)->pixels)[number]
#define WIDEN(T, vector) __builtin_convertvector(vector, T)
#define CHANNELS(T, field) WIDEN(T, (uchar4)(field[0], field[1], field[2], field[3]))

HELPER uint one(bool is_real) { return is_real ? as_uint(1.0f) : 1; }

/* Testing `layout` here too would let LLVM make one switch, and forget which side is rare. */
HELPER bool has_four_words(image from) { return from->format.pixel_size == 16; }

HELPER bool has_plain_word(image from)
{
    uint layout = from->format.layout;
    return layout == CPU_LAYOUT_ONE_WORD || layout == CPU_LAYOUT_FOUR_BYTES;
}

HELPER bool holds_reals(image from)
{
    uint encoding = from->format.encoding;
    return encoding != CPU_ENCODING_SIGNED && encoding != CPU_ENCODING_UNSIGNED;
}

/* The greatest unsigned value of each channel. */
HELPER uint4 masks_of(image from)
{
    return WIDEN(uint4, ((ulong4)1 << CHANNELS(ulong4, from->format.bits)) - 1);
}

/* Reading */

HELPER float from_srgb(float x)
{
    return pick(x <= 0.04045f, x * (1 / 12.92f), native_powr(mad(x - 1, 1 / 1.055f, 1.0f), 2.4f));
}

HELPER uint4 decode(image from, uint4 fields)
{
    uint4 masks = masks_of(from), signs = masks ^ masks >> 1;
    int4 extended = as_int4((fields ^ signs) - signs);
    float4 real;
    switch (from->format.encoding) {
    case CPU_ENCODING_UNSIGNED:
        return fields;
    case CPU_ENCODING_SIGNED:
        return as_uint4(extended);
    case CPU_ENCODING_SNORM:
        real = WIDEN(float4, extended) / WIDEN(float4, as_int4(masks >> 1));
        return as_uint4(real < -1 ? -1 : real);
    case CPU_ENCODING_FLOAT:
        if ((from->format.bits[0] | from->format.bits[3]) == 32)
            return fields;
        UNROLLED (c, 4)
            real[c] = from_half((ushort)fields[c]);
        return as_uint4(real);
    }
    real = WIDEN(float4, as_int4(fields)) / WIDEN(float4, as_int4(masks));
    if (from->format.encoding == CPU_ENCODING_SRGB)
        real.xyz = (float3)(from_srgb(real.x), from_srgb(real.y), from_srgb(real.z));
    return as_uint4(real);
}

__attribute__((noinline, pure)) uint4 __ioc_cold_read_pixel(image from, size_t number)
{
    uint size = from->format.pixel_size;
    ulong pixel = size == 8   ? PIXEL(ulong, from, number)
                  : size == 4 ? PIXEL(uint, from, number)
                  : size == 2 ? PIXEL(ushort, from, number)
                              : PIXEL(uchar, from, number);
    uint4 masks = masks_of(from);
    uint4 fields = WIDEN(uint4, (ulong4)pixel >> CHANNELS(ulong4, from->format.shift)) & masks;
    return masks == 0 ? (uint4)(0, 0, 0, one(holds_reals(from))) : decode(from, fields);
}

HELPER uint from_byte(uint word, uint shift, enum kind kind)
{
    int byte = word >> shift & 0xff;
    return kind == REAL ? as_uint(byte * (1 / 255.0f)) : kind == SIGNED ? (char)byte : byte;
}

HELPER uint4 read_pixel(image from, size_t number, enum kind kind)
{
    if (has_four_words(from))
        return PIXEL(uint4, from, number);
    if (RARELY(!has_plain_word(from)))
        return __ioc_cold_read_pixel(from, number);
    uint4 colour = (uint4)(PIXEL(uint, from, number), 0, 0, one(kind == REAL));
    if (from->format.layout == CPU_LAYOUT_FOUR_BYTES) {
        uint word = colour.x;
        UNROLLED (c, 4)
            colour[c] = from_byte(word, from->format.shift[c], kind);
    }
    return colour;
}

/* Writing */

/* Rounds to the nearest integer, for a magnitude below 2^22. */
HELPER int to_nearest(float x) { return as_int(x + 0x1.8p23f) - as_int(0x1.8p23f); }

/* Saturates one word of a colour to a channel whose greatest unsigned value is `mask`. */
HELPER uint to_field(uint word, uint mask, enum kind kind)
{
    if (kind == REAL)
        return to_nearest(clamp(as_float(word), 0.0f, 1.0f) * (int)mask);
    int highest = mask >> 1;
    return kind == SIGNED ? clamp((int)word, ~highest, highest) & mask : min(word, mask);
}

HELPER uint encode(image to, uint word, uint mask)
{
    float real = as_float(word);
    switch (to->format.encoding) {
    case CPU_ENCODING_UNSIGNED:
        return to_field(word, mask, UNSIGNED);
    case CPU_ENCODING_SIGNED:
        return to_field(word, mask, SIGNED);
    case CPU_ENCODING_SNORM:
        real = pick(real == real, clamp(real, -2.0f, 2.0f), 0.0f);
        return to_field(to_nearest(real * (int)(mask >> 1)), mask, SIGNED);
    case CPU_ENCODING_FLOAT:
        return mask == UINT_MAX ? word : to_nearest_half(real);
    default:
        return to_field(word, mask, REAL);
    }
}

__attribute__((noinline)) void __ioc_cold_write_pixel(image to, size_t number, uint4 colour)
{
    ulong pixel = 0, filled = 0;
    for (int c = 0; c < 4; c++) {
        ulong mask = (1UL << to->format.bits[c]) - 1, place = mask << to->format.shift[c];
        if (place & ~filled)
            pixel |= (ulong)encode(to, colour[c], mask) << to->format.shift[c];
        filled |= place;
    }
    uint size = to->format.pixel_size;
    if (size == 8)
        PIXEL(ulong, to, number) = pixel;
    else if (size == 4)
        PIXEL(uint, to, number) = pixel;
    else if (size == 2)
        PIXEL(ushort, to, number) = pixel;
    else
        PIXEL(uchar, to, number) = pixel;
}

HELPER void write_pixel(image to, size_t number, uint4 colour, enum kind kind)
{
    if (has_four_words(to)) {
        PIXEL(uint4, to, number) = colour;
    } else if (RARELY(!has_plain_word(to))) {
        __ioc_cold_write_pixel(to, number, colour);
    } else {
        uint word = colour.x;
        if (to->format.layout == CPU_LAYOUT_FOUR_BYTES) {
            word = 0;
            UNROLLED (c, 4)
                word |= to_field(colour[c], 0xff, kind) << to->format.shift[c];
        }
        PIXEL(uint, to, number) = word;
    }
}

#endif
