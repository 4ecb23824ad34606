/* The error function and its complement. */
#include "builtins/library/maths/scale.h"

/* erfc(a), for an a that is not negative. */
HELPER real upper_tail(real a)
{
    a = min(a, BY_TYPE(10.25f, 28.0)); /* where the result is zero */
    real inverse = 1 / (a + 3), square = a * a;
    real factor = erfc_polynomial((a - 3) * inverse) * inverse;
    /* The exponential would magnify the rounding error of the square. */
    return exp(-square) * mad(factor, residual(-a, a, square), factor);
}

BUILTIN real erfc(real x)
{
    real tail = upper_tail(fabs(x));
    return pick(x == 0, R(1), pick(x < 0, 2 - tail, tail));
}

BUILTIN real erf(real x)
{
#if IS_DOUBLE
    real tail = upper_tail(min(fabs(x), 6.0));
#else
    real power = erf_far_polynomial(min(fabs(x), 4.0f));
    real shifted = power + SHIFTER, r = power - (shifted - SHIFTER);
    real tail = scale_normal(mad(exp2_polynomial(r), r, 1.0f), shifted);
#endif
    return pick(fabs(x) > 1, copysign(1 - tail, x), x * erf_near_polynomial(x * x));
}
