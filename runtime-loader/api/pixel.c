/* The runtime links no maths library, so nothing here calls one. */
#include "runtime-loader/api/pixel.h"

#include "runtime-loader/base/opencl.h"

#include <CL/cl_half.h>
#include <stdbool.h>
#include <string.h>

enum {
    ALPHA = 3
};

union channel {
    float real;
    int32_t integer;
    uint32_t bits;
};

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* Scales [0, 1] to [0, max], rounding to nearest even. What is below, and NaN, gives zero. */
static int64_t normalise(float value, int64_t max)
{
    if (!(value > 0))
        return 0;
    if (value >= 1)
        return max;
    float scaled = value * (float)max;
    int64_t whole = (int64_t)scaled;
    float rest = scaled - (float)whole;
    return whole + (rest > 0.5F || (rest == 0.5F && whole % 2 != 0));
}

static double power(double base, int exponent)
{
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

/* Whether the sRGB encoding of `linear` is at least `encoded`. The curve's exponent is 12 / 5. */
static bool reaches(double linear, double encoded)
{
    if (encoded <= 0.04045)
        return linear >= encoded / 12.92;
    return power(linear, 5) >= power((encoded + 0.055) / 1.055, 12);
}

static int64_t encode_srgb(float value, int64_t max)
{
    int64_t code = 0;
    while (code < max && reaches(value, ((double)code + 0.5) / (double)max))
        code++;
    return code;
}

static int64_t encode(union channel value, enum cpu_encoding encoding, unsigned bits)
{
    int64_t max = (INT64_C(1) << bits) - 1, signed_max = max / 2;
    switch (encoding) {
    case CPU_ENCODING_UNORM:
        return normalise(value.real, max);
    case CPU_ENCODING_SNORM:
        return normalise(value.real, signed_max) - normalise(-value.real, signed_max);
    case CPU_ENCODING_UNSIGNED:
        return clamp(value.bits, 0, max);
    case CPU_ENCODING_SIGNED:
        return clamp(value.integer, -signed_max - 1, signed_max);
    case CPU_ENCODING_SRGB:
        return encode_srgb(value.real, max);
    default:
        return bits == 16 ? cl_half_from_float(value.real, CL_HALF_RTE) : value.bits;
    }
}

struct pixel pixel_pack(const struct cpu_image_format *format, const void *colour)
{
    struct pixel pixel = {{0}};
    /* Backwards, so that red wins where channels share their bits. */
    for (int i = ALPHA; i >= 0; i--) {
        if (format->bits[i] == 0)
            continue;
        union channel value;
        memcpy(&value, (const char *)colour + i * sizeof value, sizeof value);
        bool is_linear_alpha = i == ALPHA && format->encoding == CPU_ENCODING_SRGB;
        uint64_t code =
            encode(value, is_linear_alpha ? CPU_ENCODING_UNORM : format->encoding, format->bits[i]);
        unsigned shift = format->shift[i] % 64;
        uint64_t mask = ((UINT64_C(1) << format->bits[i]) - 1) << shift;
        uint64_t *word = &pixel.words[format->shift[i] / 64];
        *word = (*word & ~mask) | (code << shift & mask);
    }
    return pixel;
}
