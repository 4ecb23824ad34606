/* The maths, common and geometric functions of cl_khr_fp16.
 *
 * Nearly all work in float and round once. With more than twice the bits, that is correctly rounded
 * for a sum or a square root, and otherwise within a hair of half an ulp.
 */
#include "builtins/library/half.h"

#define UNARY(name)                                                                                \
    BUILTIN half name(half x) { return narrow(name(widen(x))); }
#define BINARY(name)                                                                               \
    BUILTIN half name(half x, half y) { return narrow(name(widen(x), widen(y))); }
#define TERNARY(name)                                                                              \
    BUILTIN half name(half x, half y, half z) { return narrow(name(widen(x), widen(y), widen(z))); }
#define WITH(name, T)                                                                              \
    BUILTIN half name(half x, T other) { return narrow(name(widen(x), other)); }
#define WITH_SECOND_RESULT(name)                                                                   \
    BUILTIN half name(half x, private half *out)                                                   \
    {                                                                                              \
        float second, first = name(widen(x), &second);                                             \
        *out = narrow(second);                                                                     \
        return narrow(first);                                                                      \
    }

/* clang-format off */
UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan)
UNARY(atanh) UNARY(atanpi) UNARY(cbrt) UNARY(ceil) UNARY(cos) UNARY(cosh) UNARY(cospi)
UNARY(degrees) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1) UNARY(floor)
UNARY(length) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2) UNARY(logb)
UNARY(normalize) UNARY(radians) UNARY(rint) UNARY(round) UNARY(rsqrt) UNARY(sign) UNARY(sin)
UNARY(sinh) UNARY(sinpi) UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tanpi) UNARY(tgamma) UNARY(trunc)

BINARY(atan2) BINARY(atan2pi) BINARY(distance) BINARY(dot) BINARY(fdim) BINARY(fmax) BINARY(fmin)
BINARY(fmod) BINARY(hypot) BINARY(max) BINARY(maxmag) BINARY(min) BINARY(minmag) BINARY(pow)
BINARY(powr) BINARY(remainder) BINARY(step)

TERNARY(clamp) TERNARY(mad) TERNARY(mix) TERNARY(smoothstep)

WITH(ldexp, int) WITH(pown, int) WITH(rootn, int)
WITH(frexp, private int *) WITH(lgamma_r, private int *)
WITH_SECOND_RESULT(modf) WITH_SECOND_RESULT(sincos)

BUILTIN half fabs(half x) { return __builtin_elementwise_abs(x); }
/* clang-format on */
BUILTIN half copysign(half x, half y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN half nan(ushort code) { return as_half((ushort)(0x7e00 | code)); }
BUILTIN int ilogb(half x) { return ilogb(widen(x)); }

/* A float could round the sum onto a tie between two halves. A double cannot. */
BUILTIN half fma(half a, half b, half c)
{
    return as_half(to_half((double)(widen(a) * widen(b)) + widen(c), TO_NEAREST));
}

BUILTIN half fract(half x, private half *out)
{
    float whole, fraction = fract(widen(x), &whole);
    *out = narrow(whole);
    return narrow(min(fraction, 1 - 0x1p-11f));
}

BUILTIN half nextafter(half x, half y)
{
    float from = widen(x), to = widen(y);
    ushort next = as_ushort(x) + pick((from < to) == (from > 0), 1, -1);
    next = pick(from == 0, (ushort)((as_ushort(y) & 0x8000) | 1), next);
    return pick(isunordered(from, to), narrow(from + to), pick(from == to, y, as_half(next)));
}

BUILTIN half remquo(half x, half y, private int *quotient)
{
    return narrow(remquo(widen(x), widen(y), quotient));
}

#define GEOMETRIC(N)                                                                               \
    HELPER float##N widen(half##N p)                                                               \
    {                                                                                              \
        float##N wide = 0;                                                                         \
        UNROLLED (i, N)                                                                            \
            wide[i] = widen(p[i]);                                                                 \
        return wide;                                                                               \
    }                                                                                              \
    HELPER half##N narrow(float##N wide)                                                           \
    {                                                                                              \
        half##N p = 0;                                                                             \
        UNROLLED (i, N)                                                                            \
            p[i] = narrow(wide[i]);                                                                \
        return p;                                                                                  \
    }                                                                                              \
    BUILTIN half dot(half##N a, half##N b) { return narrow(dot(widen(a), widen(b))); }             \
    BUILTIN half distance(half##N a, half##N b) { return narrow(distance(widen(a), widen(b))); }   \
    BUILTIN half length(half##N p) { return narrow(length(widen(p))); }                            \
    BUILTIN half##N normalize(half##N p) { return narrow(normalize(widen(p))); }
GEOMETRIC(2)
GEOMETRIC(3)
GEOMETRIC(4)

BUILTIN half3 cross(half3 a, half3 b) { return narrow(cross(widen(a), widen(b))); }
BUILTIN half4 cross(half4 a, half4 b) { return narrow(cross(widen(a), widen(b))); }

/* For ir/half_helpers.c. A half travels in the low bits of a float, so that LLVM cannot turn any of
 * this code into a call to the helper that it is part of. */
BUILTIN float __ioc_from_half(float holder) { return from_half(as_uint(holder)); }
BUILTIN float __ioc_to_half(float x) { return as_float((uint)to_half(x, TO_NEAREST)); }
BUILTIN float __ioc_to_half(double x) { return as_float((uint)to_half(x, TO_NEAREST)); }
