/* Exponentials: base^x = 2^k * base^r, with k whole and r small enough for a polynomial. */
#include "ir/builtins/maths/scale.h"

#define LOG2_OF_10 (M_LN10 / M_LN2)

HELPER real scale(real fraction, real shifted, real x, real log2_of_base)
{
    real result = scale_normal(fraction, shifted);
    if (RARELY(!(fabs(x) <= NORMAL_REACH / log2_of_base)))
        result = scale_any(fraction, shifted, x * log2_of_base);
    return result;
}

/* x - k ln 2 */
HELPER real reduce(real x, real shifted)
{
    real k = shifted - SHIFTER;
    return mad(k, R(-LN2_1), mad(k, R(-LN2_0), x));
}

BUILTIN real exp(real x)
{
    real shifted = mad(x, R(M_LOG2E), SHIFTER), r = reduce(x, shifted);
    return scale(mad(exp_polynomial(r), r, R(1)), shifted, x, M_LOG2E);
}

BUILTIN real exp2(real x)
{
    real shifted = x + SHIFTER, r = x - (shifted - SHIFTER);
    return scale(mad(exp2_polynomial(r), r, R(1)), shifted, x, 1);
}

BUILTIN real exp10(real x)
{
    real shifted = mad(x, R(LOG2_OF_10), SHIFTER), k = shifted - SHIFTER;
    real r = mad(k, R(-LOG10_OF_2_1), mad(k, R(-LOG10_OF_2_0), x));
    return scale(mad(exp10_polynomial(r), r, R(1)), shifted, x, LOG2_OF_10);
}

/* (e^x - 1) / 2, for x from -40 until the result overflows. Halving keeps 2^k finite. */
HELPER real half_expm1(real x)
{
    real shifted = mad(x, R(M_LOG2E), SHIFTER), r = reduce(x, shifted);
    real power = scale_normal(0.5, shifted);
    return mad(mad(expm1_polynomial(r), r * r, r), power, power - R(0.5));
}

/* Below this, x * x is too small to change x. */
#define TINY BY_TYPE(0x1p-25f, 0x1p-54)

BUILTIN real expm1(real x)
{
    real bounded = min(max(x, R(-40)), BY_TYPE(89.0f, 710.0));
    return pick(fabs(x) < TINY, x, 2 * half_expm1(bounded));
}

BUILTIN real tanh(real x)
{
    real q = half_expm1(2 * min(fabs(x), R(20)));
    return copysign(q / (q + 1), x);
}

#if !IS_DOUBLE
BUILTIN float erf(float x)
{
    float power = erf_far_polynomial(min(fabs(x), 4.0f));
    float shifted = power + SHIFTER, r = power - (shifted - SHIFTER);
    float far = 1 - scale_normal(mad(exp2_polynomial(r), r, 1.0f), shifted);
    return pick(fabs(x) > 1, copysign(far, x), x * erf_near_polynomial(x * x));
}
#endif
