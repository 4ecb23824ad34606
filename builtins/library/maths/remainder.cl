/* Remainders, which are exact. */
#include "builtins/library/maths/real.h"

/* a mod b, for a quotient of at most QUOTIENT_BITS bits and a finite b. */
#define QUOTIENT_BITS 22
HELPER real short_modulo(real a, real b)
{
    /* The quotient may have been rounded up to the next whole number. */
    real rest = residual(-trunc(a / b), b, a);
    return pick(rest < 0, rest + b, rest);
}

/* Long division, for any a and b that are not negative. */
COLD real COLD_NAME(fmod)(real a, real b)
{
    if (!(a < INFINITY && b > 0))
        return NAN;
    while (a >= b) {
        /* Working near 1 keeps the partial products clear of overflow and underflow. */
        int exponent = max(ilogb(b), ilogb(a) - (QUOTIENT_BITS - 1));
        a = ldexp(short_modulo(ldexp(a, -exponent), ldexp(b, -ilogb(b))), exponent);
    }
    return a;
}

HELPER real modulo(real a, real b)
{
    real result = short_modulo(a, b);
    if (RARELY(!((a / b < R(1 << QUOTIENT_BITS)) & (b > R(0x1p-80)) & (b < R(0x1p80)))))
        result = COLD_NAME(fmod)(a, b);
    return result;
}

BUILTIN real fmod(real x, real y) { return copysign(modulo(fabs(x), fabs(y)), x); }

BUILTIN real remquo(real x, real y, private int *quotient)
{
    real a = fabs(x), b = fabs(y), scale = 1;
    /* A subnormal remainder decides the quotient's last bit, and the processor may flush it. */
    if (RARELY(b < LEAST_NORMAL * R(0x1p60))) {
        a = COLD_NAME(fmod)(a, b * R(0x1p67)) * R(0x1p60);
        b *= R(0x1p60);
        scale = R(0x1p-60);
    }
    /* This step keeps the seven bits of the quotient that must be reported. */
    a = modulo(a, b * 128);
    real rest = modulo(a, b);
    int low_bits = convert_int_sat_rte((a - rest) / b);
    bool round_up = (2 * rest > b) | ((2 * rest == b) & low_bits);
    low_bits = (low_bits + round_up) & 127;
    *quotient = pick(signbit(x) != signbit(y), -low_bits, low_bits);
    return flip_sign((fabs(rest) - pick(round_up, b, R(0))) * scale, bits_of(x));
}

BUILTIN real remainder(real x, real y)
{
    int quotient;
    return remquo(x, y, &quotient);
}
