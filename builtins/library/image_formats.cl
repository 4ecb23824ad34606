/* Pixels of up to 8 bytes in any format that a descriptor can spell out.
 *
 * This is written in vectors, and stays out of line. Where a kernel calls a _pixel function, its
 * vector form calls the _lanes one with a bit in `on` for each lane that is on: see
 * codegen-cpu/widen/pixels.c.
 */
#include "builtins/library/half.h"
#include "builtins/library/image_lanes.h"
#include "builtins/library/image_pixels.h"

#define OUT_OF_LINE __attribute__((noinline))
#define CONVERT(T, vector) __builtin_convertvector(vector, T)

CONVERSIONS(8)

/* Calls F(type of a pixel, image). */
#define BY_PIXEL_SIZE(F, image)                                                                    \
    if (image->format.pixel_size == 8)                                                             \
        F(ulong, image);                                                                           \
    else if (image->format.pixel_size == 4)                                                        \
        F(uint, image);                                                                            \
    else if (image->format.pixel_size == 2)                                                        \
        F(ushort, image);                                                                          \
    else                                                                                           \
        F(uchar, image)

HELPER uint mask_of(uint bits) { return UINT_MAX >> (32 - bits); }

/* Reading */

HELPER float8 from_halves(ushort8 bits)
{
    if (__ioc_has_half_convert())
        return CONVERT(float8, as_half8(bits));
    float8 reals = 0;
#pragma nounroll
    for (int i = 0; i < 8; i++)
        reals[i] = from_half(bits[i]);
    return reals;
}

/* Above the linear part it is x^2.4, or x^2 times the fifth root of x^2. Newton's method finds
 * that root, from a guess that divides the exponent by five. */
HELPER float8 from_srgb(float8 encoded)
{
    float8 x = (encoded - 1) * (1 / 1.055f) + 1, square = x * x;
    float8 log = CONVERT(float8, as_int8(square) - as_int(1.0f));
    float8 root = as_float8(CONVERT(int8, 0.2f * log) + as_int(1.0f));
    UNROLLED (step, 3)
        root += 0.2f * (square / (root * root * (root * root)) - root);
    return encoded <= 0.04045f ? encoded * (1 / 12.92f) : square * root;
}

HELPER uint8 decode(uint8 fields, uint bits, uint encoding, bool is_alpha)
{
    int8 extended = as_int8(fields << (32 - bits)) >> (32 - bits);
    float8 reals;
    switch (encoding) {
    case CPU_ENCODING_UNSIGNED:
        return fields;
    case CPU_ENCODING_SIGNED:
        return as_uint8(extended);
    case CPU_ENCODING_FLOAT:
        return bits == 32 ? fields : as_uint8(from_halves(CONVERT(ushort8, fields)));
    case CPU_ENCODING_SNORM:
        reals = CONVERT(float8, extended) / (float)(mask_of(bits) >> 1);
        return as_uint8(reals < -1 ? -1 : reals);
    default:
        reals = CONVERT(float8, as_int8(fields)) / (float)mask_of(bits);
        return as_uint8(encoding == CPU_ENCODING_SRGB && !is_alpha ? from_srgb(reals) : reals);
    }
}

#define LOAD(T, from)                                                                              \
    UNROLLED (i, 8)                                                                                \
    pixels[i] = PIXEL(T, from, lanes->numbers[first + i])

/* Lanes that are off must have a valid number too. */
OUT_OF_LINE void __ioc_cold_read_lanes(image from, struct image_lanes *lanes, uint on)
{
    uint encoding = from->format.encoding;
    bool is_real = encoding != CPU_ENCODING_SIGNED && encoding != CPU_ENCODING_UNSIGNED;
    for (int first = 0; on >> first; first += 8) {
        ulong8 pixels = 0;
        BY_PIXEL_SIZE(LOAD, from);
        uint8 low = as_uint16(pixels).even, high = as_uint16(pixels).odd;
#pragma nounroll
        for (int c = 0; c < 4; c++) {
            uint bits = from->format.bits[c], shift = from->format.shift[c];
            uint8 words = c == 3 ? one(is_real) : 0;
            if (bits)
                words = decode((shift < 32 ? low : high) >> shift % 32 & mask_of(bits), bits,
                               encoding, c == 3);
            *(uint8 *)&lanes->colours[c][first] = words;
        }
    }
}

OUT_OF_LINE uint4 __ioc_cold_read_pixel(image from, size_t number)
{
    struct image_lanes lanes __attribute__((aligned(64)));
    *(ulong8 *)lanes.numbers = number;
    __ioc_cold_read_lanes(from, &lanes, 1);
    uint4 colour = 0;
    UNROLLED (c, 4)
        colour[c] = lanes.colours[c][0];
    return colour;
}

/* Writing */

HELPER ushort8 to_halves(float8 reals)
{
    if (__ioc_has_half_convert())
        return as_ushort8(CONVERT(half8, reals));
    ushort8 bits = 0;
#pragma nounroll
    for (int i = 0; i < 8; i++)
        bits[i] = to_nearest_half(reals[i]);
    return bits;
}

HELPER uint8 encode(uint8 words, uint bits, uint encoding)
{
    uint mask = mask_of(bits);
    float8 reals = as_float8(words);
    switch (encoding) {
    case CPU_ENCODING_UNSIGNED:
        return to_field(words, mask, UNSIGNED);
    case CPU_ENCODING_SIGNED:
        return to_field(words, mask, SIGNED);
    case CPU_ENCODING_FLOAT:
        return bits == 32 ? words : CONVERT(uint8, to_halves(reals));
    case CPU_ENCODING_SNORM:
        reals = reals > 2 ? 2 : reals < -2 ? -2 : reals == reals ? reals : 0;
        return to_field(to_nearest(reals * (float)(mask >> 1)), mask, SIGNED);
    default:
        return to_field(words, mask, REAL);
    }
}

#define STORE(T, to)                                                                               \
    for (uint left = on; left; left &= left - 1)                                                   \
    PIXEL(T, to, lanes->numbers[__builtin_ctz(left)]) = ((ulong *)pixels)[__builtin_ctz(left)]

OUT_OF_LINE void __ioc_cold_write_lanes(image to, struct image_lanes *lanes, uint on)
{
    ulong8 pixels[IMAGE_LANES / 8];
    for (int first = 0; on >> first; first += 8) {
        ulong8 packed = 0;
#pragma nounroll
        for (int c = 0; c < 4; c++) {
            uint bits = to->format.bits[c], shift = to->format.shift[c];
            bool repeats_red = c && to->format.bits[0] && shift == to->format.shift[0];
            if (!bits || repeats_red)
                continue;
            uint8 fields = encode(*(uint8 *)&lanes->colours[c][first], bits, to->format.encoding);
            packed |= CONVERT(ulong8, fields) << shift;
        }
        pixels[first / 8] = packed;
    }
    BY_PIXEL_SIZE(STORE, to);
}

OUT_OF_LINE void __ioc_cold_write_pixel(image to, size_t number, uint4 colour)
{
    struct image_lanes lanes __attribute__((aligned(64)));
    lanes.numbers[0] = number;
    UNROLLED (c, 4)
        *(uint8 *)lanes.colours[c] = colour[c];
    __ioc_cold_write_lanes(to, &lanes, 1);
}
