/* The gamma function. */
#include "builtins/library/maths/real.h"

/* Stirling's series is accurate enough from here. */
#define STIRLING_FROM 10
#define ROOT_OF_TWO_PI (2 * M_SQRT2 / M_2_SQRTPI)

/* Steps from gamma(1 + f), where |f| <= 0.5, by gamma(x + 1) = x gamma(x). */
HELPER real by_recurrence(real x)
{
    real n = rint(x), f = x - n;
    real above = 1, below = mad(gamma_polynomial(f), f, R(1));
    UNROLLED (i, STIRLING_FROM + 1) {
        above *= pick(n > i + 1, x - (i + 1), R(1));
        below *= pick(n <= -i, x + i, R(1));
    }
    return above / below;
}

HELPER real stirling_series(real a)
{
    real z = 1 / (a * a), sum = mad(z, R(1.0 / 156), R(-691.0 / 360360));
    sum = mad(mad(mad(sum, z, R(1.0 / 1188)), z, R(-1.0 / 1680)), z, R(1.0 / 1260));
    return mad(mad(sum, z, R(-1.0 / 360)), z, R(1.0 / 12)) / a;
}

/* gamma(|x|) is kept as two factors, as it may overflow where the reflected result does not. */
HELPER real by_stirling(real x)
{
    real a = min(fabs(x), BY_TYPE(45.0f, 200.0));
    real first = powr(a, a / 2 - R(0.25));
    real second = first * exp(-a) * exp(stirling_series(a)) * R(ROOT_OF_TWO_PI);
    return pick(x > 0, first * second, R(M_PI) / (a * sinpi(x) * second) / first);
}

HELPER bool is_pole(real x) { return (x <= 0) & (x == floor(x)); }

BUILTIN real tgamma(real x)
{
    real result = pick(fabs(x) < STIRLING_FROM, by_recurrence(x), by_stirling(x));
    return pick(is_pole(x), pick(x == 0, 1 / x, R(NAN)), result);
}

BUILTIN real lgamma_r(real x, private int *sign)
{
    bool negative = (x < 0) & (floor(floor(x) / 2) != floor(x) / 2);
    *sign = pick(is_pole(x), 0, pick(negative, -1, 1));
    return lgamma(x);
}
