/* Functions built on the square root. */
#include "ir/builtins/maths/real.h"

BUILTIN real rsqrt(real x) { return BY_TYPE(__ioc_rsqrt(x), 1 / sqrt(x)); }

BUILTIN real hypot(real x, real y)
{
    return pick(isinf(x) | isinf(y), R(INFINITY), length(BY_TYPE((float2)(x, y), (double2)(x, y))));
}
