/* Maths functions whose results are exact or correctly rounded (OpenCL C 1.2, section 6.12.2). */
#include "builtins/library/maths/real.h"

#define ALMOST_ONE from_bits(bits_of(1) - 1)

BUILTIN real fabs(real x) { return __builtin_elementwise_abs(x); }
BUILTIN real sqrt(real x) { return __builtin_elementwise_sqrt(x); }
BUILTIN real floor(real x) { return __builtin_elementwise_floor(x); }
BUILTIN real ceil(real x) { return __builtin_elementwise_ceil(x); }
BUILTIN real trunc(real x) { return __builtin_elementwise_trunc(x); }
BUILTIN real rint(real x) { return __builtin_elementwise_rint(x); }
BUILTIN real copysign(real x, real y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN real fmin(real x, real y) { return __builtin_elementwise_minnum(x, y); }
BUILTIN real fmax(real x, real y) { return __builtin_elementwise_maxnum(x, y); }
BUILTIN real fma(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }

BUILTIN real mad(real a, real b, real c)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}

/* Adding a full half would carry the largest number below 0.5 up to 1. */
BUILTIN real round(real x) { return trunc(x + copysign(ALMOST_ONE / 2, x)); }

BUILTIN real fdim(real x, real y) { return pick(x <= y, R(0), x - y); }

BUILTIN real maxmag(real x, real y)
{
    return pick(fabs(x) > fabs(y), x, pick(fabs(y) > fabs(x), y, fmax(x, y)));
}

BUILTIN real minmag(real x, real y)
{
    return pick(fabs(x) < fabs(y), x, pick(fabs(y) < fabs(x), y, fmin(x, y)));
}

BUILTIN real nan(real_bits code)
{
    real_bits quiet = (real_bits)1 << (FRACTION_BITS - 1);
    return from_bits(bits_of(INFINITY) | quiet | code);
}

/* Counts the numbers from zero to x. Unlike a comparison, this is right when subnormals flush. */
HELPER real_rank rank_of(real x)
{
    real_rank magnitude = bits_of(x) & ~SIGN_BIT;
    return pick(bits_of(x) >= SIGN_BIT, -magnitude, magnitude);
}

BUILTIN real nextafter(real x, real y)
{
    real_rank from = rank_of(x), to = rank_of(y), next = (real_bits)from + pick(from < to, 1, -1);
    real result = flip_sign(from_bits(abs(next)), from | next);
    return pick(isunordered(x, y), x + y, pick(from == to, y, result));
}

BUILTIN real frexp(real x, private int *exponent)
{
    bool small = fabs(x) < LEAST_NORMAL;
    real_bits bits = bits_of(x * pick(small, R(0x1p60), R(1))), field = bits_of(INFINITY);
    int biased = (bits & field) >> FRACTION_BITS;
    *exponent = pick(is_finite_nonzero(x), biased - (BIAS - 1) - pick(small, 60, 0), 0);
    return pick(is_finite_nonzero(x), from_bits((bits & ~field) | bits_of(0.5)), x);
}

BUILTIN int ilogb(real x)
{
    int exponent;
    frexp(x, &exponent);
    int special = pick(x == 0, FP_ILOGB0, pick(x != x, FP_ILOGBNAN, INT_MAX));
    return pick(is_finite_nonzero(x), exponent - 1, special);
}

BUILTIN real logb(real x)
{
    return pick(is_finite_nonzero(x), (real)ilogb(x), pick(x == 0, R(-INFINITY), fabs(x)));
}

BUILTIN real ldexp(real x, int n)
{
    real result = x * power_of_two(clamp(n, 1 - BIAS, BIAS));
    if (RARELY(abs(n) >= BIAS)) {
        /* The first product is exact, so a subnormal result is rounded once. */
        int exponent;
        real fraction = frexp(x, &exponent);
        exponent = clamp(exponent + clamp(n, -4 * BIAS, 4 * BIAS), 8 - 2 * BIAS, 2 * BIAS);
        result = fraction * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));
    }
    return result;
}

BUILTIN real fract(real x, private real *whole)
{
    *whole = floor(x);
    return pick((x == 0) | isinf(x), copysign(R(0), x), min(x - *whole, ALMOST_ONE));
}

BUILTIN real modf(real x, private real *whole)
{
    *whole = trunc(x);
    return copysign(pick(isinf(x), R(0), x - *whole), x);
}
