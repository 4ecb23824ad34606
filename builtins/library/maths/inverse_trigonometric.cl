/* Inverse trigonometric functions. `half_turn` is pi for radians, and 1 for the *pi forms. */
#include "builtins/library/maths/real.h"

HELPER real in_units(real radians, real half_turn)
{
    return half_turn == 1 ? radians * R(M_1_PI) : radians;
}

HELPER bool is_steep(real x) { return fabs(x) > R(0.5); }

/* asin |x|, or half of acos |x| where the polynomial would converge slowly. */
HELPER real reduced_asin(real x, real half_turn)
{
    real z = pick(is_steep(x), mad(fabs(x), R(-0.5), R(0.5)), x * x);
    real s = pick(is_steep(x), sqrt(z), fabs(x));
    return in_units(mad(s * z, asin_polynomial(z), s), half_turn);
}

HELPER real arcsine(real x, real half_turn)
{
    real angle = reduced_asin(x, half_turn);
    return copysign(pick(is_steep(x), mad(angle, R(-2), half_turn / 2), angle), x);
}

HELPER real arccosine(real x, real half_turn)
{
    real angle = copysign(reduced_asin(x, half_turn), x);
    real steep = mad(angle, R(2), pick(x < 0, half_turn, R(0)));
    return pick(is_steep(x), steep, half_turn / 2 - angle);
}

/* The angle of the point (x, y), where neither is negative and they are not both 0 or infinite. */
HELPER real first_quadrant(real y, real x, real half_turn)
{
    bool steep = y > x;
    real q = pick(steep, x, y) / pick(steep, y, x), z = q * q;
    real angle = in_units(mad(q * z, atan_polynomial(z), q), half_turn);
    return pick(steep, half_turn / 2 - angle, angle);
}

HELPER real arctangent(real y, real x, real half_turn)
{
    real angle = first_quadrant(fabs(y), fabs(x), half_turn);
    angle = pick(fabs(y) == fabs(x), pick(y == 0, R(0), half_turn / 4), angle);
    return copysign(pick(signbit(x), half_turn - angle, angle), y);
}

BUILTIN real asin(real x) { return arcsine(x, M_PI); }
BUILTIN real asinpi(real x) { return arcsine(x, 1); }
BUILTIN real acos(real x) { return arccosine(x, M_PI); }
BUILTIN real acospi(real x) { return arccosine(x, 1); }
BUILTIN real atan(real x) { return copysign(first_quadrant(fabs(x), 1, M_PI), x); }
BUILTIN real atanpi(real x) { return copysign(first_quadrant(fabs(x), 1, 1), x); }
BUILTIN real atan2(real y, real x) { return arctangent(y, x, M_PI); }
BUILTIN real atan2pi(real y, real x) { return arctangent(y, x, 1); }
