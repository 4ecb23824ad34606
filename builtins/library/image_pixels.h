/* Reading and writing one pixel of an image on the CPU (OpenCL C 1.2, section 8.3).
 *
 * A colour is four words. They are the bits of floats unless the image holds plain integers.
 *
 * Every work-item takes the same side of a branch on the format, so the branch stays scalar. The
 * common layouts are inline and become vector code. The rest are left to image_formats.cl, since a
 * kernel may have hundreds of reads.
 */
#ifndef IOC_BUILTINS_LIBRARY_IMAGE_PIXELS_H
#define IOC_BUILTINS_LIBRARY_IMAGE_PIXELS_H

#include "builtins/library/library.h"
#include "container/cpu_image.h"

typedef constant struct cpu_image *image;

/* What a built-in takes a colour's words to be. */
enum kind {
    REAL,
    SIGNED,
    UNSIGNED
};

__attribute__((pure)) uint4 __ioc_cold_read_pixel(image from, size_t number);
void __ioc_cold_write_pixel(image to, size_t number, uint4 colour);

#define PIXEL(T, from, number) ((global T *)(from)->pixels)[number]

HELPER uint one(bool is_real) { return is_real ? as_uint(1.0f) : 1; }

/* These serve scalars and vectors. to_nearest() needs a magnitude below 2^22. to_field() saturates
 * one word of a colour to a channel whose greatest unsigned value is `mask`. */
#define CONVERSIONS(N)                                                                             \
    HELPER uint##N to_nearest(float##N x)                                                          \
    {                                                                                              \
        return as_uint##N(x + 0x1.8p23f) - as_uint(0x1.8p23f);                                     \
    }                                                                                              \
    HELPER uint##N to_field(uint##N word, uint mask, enum kind kind)                               \
    {                                                                                              \
        int##N highest = mask >> 1, value = as_int##N(word);                                       \
        float##N positive = as_float##N(word) > 0 ? as_float##N(word) : 0;                         \
        if (kind == REAL)                                                                          \
            return to_nearest((positive < 1 ? positive : 1) * (float)mask);                        \
        if (kind == UNSIGNED)                                                                      \
            return word < mask ? word : mask;                                                      \
        value = value < highest ? value : highest;                                                 \
        return as_uint##N(value > ~highest ? value : ~highest) & mask;                             \
    }
CONVERSIONS()

/* Testing `layout` here too would let LLVM make one switch, and forget which side is rare. */
HELPER bool has_four_words(image from) { return from->format.pixel_size == 16; }

HELPER bool has_plain_word(image from)
{
    uint layout = from->format.layout;
    return layout == CPU_LAYOUT_ONE_WORD || layout == CPU_LAYOUT_FOUR_BYTES;
}

/* SPIR-V before 1.4 has one instruction for both kinds of integer, which is read as the signed one.
 */
HELPER bool is_signed(image from, enum kind kind)
{
    return kind == SIGNED && from->format.encoding == CPU_ENCODING_SIGNED;
}

HELPER uint from_byte(image from, uint word, int channel, enum kind kind)
{
    int byte = word >> from->format.shift[channel] & 0xff, sign = is_signed(from, kind) << 7;
    return kind == REAL ? as_uint(byte * (1 / 255.0f)) : (byte ^ sign) - sign;
}

HELPER uint to_byte(image to, uint word, enum kind kind)
{
    return is_signed(to, kind) ? to_field(word, 0xff, SIGNED)
                               : to_field(word, 0xff, kind == REAL ? REAL : UNSIGNED);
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
            colour[c] = from_byte(from, word, c, kind);
    }
    return colour;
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
                word |= to_byte(to, colour[c], kind) << to->format.shift[c];
        }
        PIXEL(uint, to, number) = word;
    }
}

#endif
