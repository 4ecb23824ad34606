/* Conversions to and from half precision, which need no instruction for them. */
#ifndef IOC_BUILTINS_LIBRARY_HALF_H
#define IOC_BUILTINS_LIBRARY_HALF_H

#include "builtins/library/rounding.h"

/* The difference between the exponent biases of float and half, as float bits. */
#define REBIAS ((127 - 15) << 23)

HELPER float from_half(ushort bits)
{
    if (__ioc_has_half_convert())
        return (float)AS(half, bits);
    int magnitude = bits & 0x7fff;
    int wide = (magnitude << 13) + pick(magnitude >= 0x7c00, 2 * REBIAS, REBIAS);
    wide = pick(magnitude < 0x400, as_int((float)magnitude * 0x1p-24f), wide);
    return as_float(wide | (bits & 0x8000) << 16);
}

HELPER ushort to_nearest_half(float x)
{
    if (__ioc_has_half_convert())
        return AS(ushort, (half)x);
    uint magnitude = as_uint(fabs(x));
    uint normal = (magnitude - REBIAS + 0xfff + (magnitude >> 13 & 1)) >> 13;
    /* The last bit of a float near 0.5 is worth the least subnormal half. */
    uint subnormal = as_uint(fabs(x) + 0.5f) - as_uint(0.5f);
    uint bits = pick(fabs(x) < 0x1p-14f, subnormal, min(normal, 0x7c00u));
    return pick(x != x, 0x7e00u, bits) | (as_uint(x) >> 16 & 0x8000);
}

HELPER ushort to_half(float x, enum rounding mode)
{
    ushort bits = to_nearest_half(x);
    float nearest = from_half(bits);
    return bits + rounding_step(mode, x<0, nearest> x, nearest < x);
}

/* Rounding to odd on the way to float keeps the second rounding right. */
HELPER ushort to_half(double x, enum rounding mode)
{
    float cut = convert_float_rtz(x);
    return to_half(as_float(as_int(cut) | (cut != x)), mode);
}

HELPER float widen(half x) { return from_half(as_ushort(x)); }
HELPER half narrow(float x) { return as_half(to_nearest_half(x)); }

#endif
