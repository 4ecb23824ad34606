/* Exponentials: base^x = 2^k * base^r, with k whole and r small enough for a polynomial. */
#include "builtins/library/maths/scale.h"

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

/* (e^x - 1) / 4, for x from -40 to LARGE. The division keeps 2^k finite. */
HELPER real quarter_expm1(real x)
{
    real shifted = mad(x, R(M_LOG2E), SHIFTER), r = reduce(x, shifted);
    real power = scale_normal(0.25, shifted);
    return mad(mad(expm1_polynomial(r), r * r, r), power, power - R(0.25));
}

/* At LARGE, even e^x / 2 overflows. Below TINY, x * x is too small to change x. */
#define LARGE BY_TYPE(89.5f, 710.5)
#define TINY BY_TYPE(0x1p-25f, 0x1p-54)

BUILTIN real expm1(real x)
{
    return pick(fabs(x) < TINY, x, 4 * quarter_expm1(min(max(x, R(-40)), LARGE)));
}

BUILTIN real sinh(real x)
{
    real q = quarter_expm1(min(fabs(x), LARGE));
    return pick(fabs(x) < TINY, x, copysign(mad(q, R(2), q / mad(q, R(2), R(0.5))), x));
}

BUILTIN real cosh(real x)
{
    real quarter = quarter_expm1(min(fabs(x), LARGE)) + R(0.25);
    return mad(quarter, R(2), R(0.125) / quarter);
}

BUILTIN real tanh(real x)
{
    real q = quarter_expm1(2 * min(fabs(x), R(20)));
    return pick(fabs(x) < TINY, x, copysign(q / (q + R(0.5)), x));
}
