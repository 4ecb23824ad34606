/* Powers: x^y = 2^(y log2 x).
 *
 * An error in the logarithm is multiplied by the size of the result's exponent, so the logarithm
 * is computed as the sum of two numbers.
 */
#include "builtins/library/maths/scale.h"
#include "builtins/library/maths/split.h"

/* Returns log2(1 + f) + exponent, less `*low`. It uses ln(1 + f) = 2s + 2s^3/3 + ...,
 * where s = f / (2 + f). */
HELPER real long_log2(real f, real exponent, real *low)
{
    real inverse = 1 / (2 + f), s = f * inverse, z = s * s;
    real s_low = residual(-s, f, mad(s, R(-2), f)) * inverse;

    real first = TWO_OVER_LN2_0;
    real high = mad(s, first, exponent);
    real rest = mad(s_low, first, residual(s, first, exponent - high));
#if IS_DOUBLE
    /* With exponents up to 1024, the second term needs two parts as well. */
    real cube = s * z, cube_low = mad(s, residual(s, s, -z), residual(s, z, -cube));
    cube_low = mad(3 * z, s_low, cube_low);
    real second = TWO_OVER_3LN2_0, higher = mad(cube, second, high);
    rest += mad(cube_low, second, residual(cube, second, high - higher));
    *low = mad(cube, pow_polynomial(z), mad(s, TWO_OVER_LN2_1, rest));
    return higher;
#else
    *low = mad(s, pow_polynomial(z), rest);
    return high;
#endif
}

/* x^y is fraction * 2^k, where `shifted` is k + SHIFTER and `power` is close to k. */
struct parts {
    real fraction, shifted, power;
};

/* Raises the positive normal number x divided by 2^extra. */
HELPER struct parts raise(real x, real extra, real y)
{
    real exponent, f = split(x, &exponent);
    real low, high = long_log2(f, exponent - extra, &low);
    real power = y * (high + low), shifted = power + SHIFTER;
    real r = mad(y, low, residual(y, high, SHIFTER - shifted));
    return (struct parts){mad(exp2_polynomial(r), r, R(1)), shifted, power};
}

COLD real COLD_NAME(pow)(real subnormal, real y)
{
    struct parts parts = raise(subnormal * R(0x1p60), 60, y);
    return scale_any(parts.fraction, parts.shifted, parts.power);
}

HELPER bool is_ordinary(real x, struct parts parts)
{
    return is_positive_normal(x) & (fabs(parts.power) <= NORMAL_REACH);
}

/* |x|^y for any arguments. The result is a NaN where y log |x| is one. */
HELPER real finish_any(real x, real y, struct parts parts)
{
    real power = pick(is_finite_nonzero(x), parts.power, y * special_logarithm(fabs(x)));
    real result = scale_any(parts.fraction, parts.shifted, power);
    if (RARELY(is_subnormal(x)))
        result = COLD_NAME(pow)(fabs(x), y);
    return result;
}

BUILTIN real powr(real x, real y)
{
    struct parts parts = raise(fabs(x), 0, y);
    real result = scale_normal(parts.fraction, parts.shifted);
    if (RARELY(!is_ordinary(x, parts)))
        result = pick(x < 0, R(NAN), finish_any(x, y, parts));
    return result;
}

BUILTIN real pow(real x, real y)
{
    /* A constant y is usual, and makes this test free. */
    if (y == 2)
        return x * x;
    struct parts parts = raise(fabs(x), 0, y);
    real result = scale_normal(parts.fraction, parts.shifted);
    if (RARELY(!is_ordinary(x, parts))) {
        bool whole = trunc(y) == y, odd = whole & (trunc(y / 2) != y / 2);
        result = pick((y == 0) | (fabs(x) == 1), R(1), finish_any(x, y, parts));
        result = pick(odd, copysign(result, x), result);
        result = pick(!whole & (x < 0) & (x > -INFINITY), R(NAN), result);
    }
    return result;
}

#if IS_DOUBLE
BUILTIN double pown(double x, int n) { return pow(x, (double)n); }
#else
COLD float COLD_NAME(pown)(float x, int n) { return pown((double)x, n); }

BUILTIN float pown(float x, int n)
{
    float result = pow(x, (float)n);
    if (RARELY(abs(n) > 1 << 24))
        result = COLD_NAME(pown)(x, n);
    return result;
}
#endif
