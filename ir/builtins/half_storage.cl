/* Loads and stores of half-precision data (OpenCL C 1.2, section 6.12.7). */
#include "ir/builtins/rounding.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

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

/* The aligned forms differ only in that 3-vectors lie four elements apart. */
#define ALIGNED_STEP(N) (N == 3 ? 4 : N)

#define LOAD_VECTOR(N, SPACE)                                                                      \
    BUILTIN float##N vload_half##N(size_t offset, const SPACE half *p)                             \
    {                                                                                              \
        ushort##N bits = vload##N(offset, (const SPACE ushort *)p);                                \
        float##N result = 0;                                                                       \
        UNROLLED (i, N)                                                                            \
            result[i] = from_half(bits[i]);                                                        \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN float##N vloada_half##N(size_t offset, const SPACE half *p)                            \
    {                                                                                              \
        return vload_half##N(0, p + offset * ALIGNED_STEP(N));                                     \
    }
#define LOADS(SPACE, ...)                                                                          \
    BUILTIN float vload_half(size_t offset, const SPACE half *p)                                   \
    {                                                                                              \
        return from_half(((const SPACE ushort *)p)[offset]);                                       \
    }                                                                                              \
    EACH_WIDTH(LOAD_VECTOR, SPACE)
EACH_SPACE(LOADS)

#define NARROW_VECTOR(N, suffix, mode, T)                                                          \
    HELPER ushort##N to_halves##suffix(T##N data)                                                  \
    {                                                                                              \
        ushort##N bits = 0;                                                                        \
        UNROLLED (i, N)                                                                            \
            bits[i] = to_half(data[i], mode);                                                      \
        return bits;                                                                               \
    }
#define STORE_VECTOR(N, SPACE, suffix, T)                                                          \
    BUILTIN void vstore_half##N##suffix(T##N data, size_t offset, SPACE half *p)                   \
    {                                                                                              \
        vstore##N(to_halves##suffix(data), offset, (SPACE ushort *)p);                             \
    }                                                                                              \
    BUILTIN void vstorea_half##N##suffix(T##N data, size_t offset, SPACE half *p)                  \
    {                                                                                              \
        vstore_half##N##suffix(data, 0, p + offset * ALIGNED_STEP(N));                             \
    }
#define STORES_TO(SPACE, suffix, mode, T)                                                          \
    BUILTIN void vstore_half##suffix(T data, size_t offset, SPACE half *p)                         \
    {                                                                                              \
        ((SPACE ushort *)p)[offset] = to_half(data, mode);                                         \
    }                                                                                              \
    EACH_WIDTH(STORE_VECTOR, SPACE, suffix, T)
#define STORES(suffix, mode, T)                                                                    \
    EACH_WIDTH(NARROW_VECTOR, suffix, mode, T)                                                     \
    EACH_WRITABLE_SPACE(STORES_TO, suffix, mode, T)
EACH_ROUNDING(STORES, TO_NEAREST, float)
EACH_ROUNDING(STORES, TO_NEAREST, double)
