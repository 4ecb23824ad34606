/* Functions that take roots. */
#include "builtins/library/maths/real.h"

BUILTIN real rsqrt(real x) { return BY_TYPE(__ioc_rsqrt(x), 1 / sqrt(x)); }

BUILTIN real cbrt(real x)
{
    /* One step of Newton's method makes up for the bits that the logarithm loses. */
    real root = exp2(log2(fabs(x)) * R(1.0 / 3));
    root = mad(fabs(x) / (root * root) - root, R(1.0 / 3), root);
    return pick(is_finite_nonzero(x), copysign(root, x), x);
}

BUILTIN real rootn(real x, int n)
{
    real y = 1 / (real)n, y_low = residual(-y, n, 1) * y;
    real correction = pick(is_finite_nonzero(x), y_low * logb(x) * R(M_LN2), R(0));
    real root = powr(fabs(x), y) * (1 + correction);
    return pick(n & 1, copysign(root, x), pick((x < 0) | (n == 0), R(NAN), root));
}

BUILTIN real hypot(real x, real y)
{
    return pick(isinf(x) | isinf(y), R(INFINITY), length(BY_TYPE((float2)(x, y), (double2)(x, y))));
}
