/* Sine, cosine and tangent: x = k pi/2 + r, and k says which of sin r and cos r to take.
 *
 * All of them start with the same operations, and deal with huge arguments last, so calls with
 * one argument share their work once inlined.
 */
#include "builtins/library/maths/real.h"

struct angle {
    real sine, cosine;  /* of r */
    real_bits quarters; /* k, in the low bits */
};

/* Parts of pi/2 are subtracted in turn (Cody and Waite). All are positive, so -0 stays -0. */
HELPER real reduce(real x, real k)
{
    if (__ioc_has_fma())
        return fma(k, R(-HALF_PI_2), fma(k, R(-HALF_PI_1), fma(k, R(-HALF_PI_0), x)));
    double r = x - k * SHORT_HALF_PI_0;
#if IS_DOUBLE
    return r - k * SHORT_HALF_PI_1 - k * SHORT_HALF_PI_2 - k * SHORT_HALF_PI_3;
#else
    return r - k * (SHORT_HALF_PI_1 + SHORT_HALF_PI_2);
#endif
}

/* Whether x is too large for reduce. A NaN passes through it. */
HELPER bool is_huge(real x)
{
    return fabs(x) > BY_TYPE(0x1p18f, pick(__ioc_has_fma(), 0x1p30, 0x1p20));
}

HELPER struct angle make_angle(real r, real shifted)
{
    real z = r * r;
    return (struct angle){r * mad(sin_polynomial(z), z, R(1)), mad(cos_polynomial(z), z, R(1)),
                          bits_of(shifted)};
}

HELPER struct angle from_radians(real x)
{
    real shifted = mad(x, R(M_2_PI), SHIFTER);
    return make_angle(reduce(x, shifted - SHIFTER), shifted);
}

HELPER real sine(struct angle angle)
{
    real value = pick(angle.quarters & 1, angle.cosine, angle.sine);
    return flip_sign(value, angle.quarters << (BITS(real) - 2));
}

HELPER real cosine(struct angle angle)
{
    real value = pick(angle.quarters & 1, angle.sine, angle.cosine);
    return flip_sign(value, (angle.quarters + 1) << (BITS(real) - 2));
}

HELPER real tangent(struct angle angle)
{
    bool odd = angle.quarters & 1;
    return pick(odd, -angle.cosine, angle.sine) / pick(odd, angle.sine, angle.cosine);
}

#if IS_DOUBLE
#define FOR_HUGE(name, finish)                                                                     \
    IMPORTED double libclc_##name(double x);                                                       \
    COLD real COLD_NAME(name)(real x) { return libclc_##name(x); }
#else
/* The bits of 2/pi, after a word of zeros. */
static constant uint two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                      0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

/* Payne and Hanek: of x 2/pi, only the part below 4 matters, which takes 96 bits of the constant. It
 * needs few registers, since on a GPU a kernel holds as many as its rarest path does. */
HELPER struct angle from_huge_radians(real x)
{
    uint bits = bits_of(fabs(x)), digits = (bits & 0x7fffff) | 0x800000;
    uint first = max(bits >> FRACTION_BITS, 145u) - 120;
    ulong quarters = 0; /* with 62 bits after the point */
#pragma unroll
    for (uint i = 0; i < 3; i++) {
        constant uint *words = two_over_pi + first / 32 + i;
        ulong part = (ulong)digits * (uint)(upsample(words[0], words[1]) >> (32 - first % 32));
        quarters += i == 0 ? part << 32 : part >> (32 * (i - 1));
    }
    quarters = x < 0 ? -quarters : quarters;
    uint k = (quarters + (1ul << 61)) >> 62;
    double r = (double)(long)(quarters << 2) * (M_PI_2 * 0x1p-64) + (x - x), s = 1, c = 1;
#pragma unroll
    for (int n = 10; n > 0; n -= 2) { /* Taylor's series */
        s = 1 - s * (r * r) * (1.0 / (n * (n + 1)));
        c = 1 - c * (r * r) * (1.0 / (n * (n - 1)));
    }
    return (struct angle){r * s, c, k};
}

#define FOR_HUGE(name, finish)                                                                     \
    COLD real COLD_NAME(name)(real x) { return finish(from_huge_radians(x)); }
#endif

#define RADIANS(name, finish)                                                                      \
    FOR_HUGE(name, finish)                                                                         \
    BUILTIN real name(real x)                                                                      \
    {                                                                                              \
        real result = finish(from_radians(x));                                                     \
        if (RARELY(is_huge(x)))                                                                    \
            result = COLD_NAME(name)(x);                                                           \
        return result;                                                                             \
    }
RADIANS(sin, sine)
RADIANS(cos, cosine)
RADIANS(tan, tangent)

BUILTIN real sincos(real x, private real *cosine_out)
{
    struct angle angle = from_radians(x);
    real result = sine(angle);
    *cosine_out = cosine(angle);
    if (RARELY(is_huge(x))) {
        result = COLD_NAME(sin)(x);
        *cosine_out = COLD_NAME(cos)(x);
    }
    return result;
}

/* Both reductions are exact. */
HELPER struct angle from_half_turns(real x)
{
    x -= 2 * trunc(x / 2);
    real shifted = 2 * x + SHIFTER;
    real r = mad(shifted - SHIFTER, R(-0.5), x);
    return make_angle(r * R(M_PI), shifted);
}

/* Adding zero turns -0 into +0, from which the signs of section 7.5.1 follow. */
BUILTIN real sinpi(real x) { return flip_sign(sine(from_half_turns(fabs(x))) + 0, bits_of(x)); }
BUILTIN real cospi(real x) { return cosine(from_half_turns(fabs(x))) + 0; }

/* A quotient adds up the errors of its parts, which float can avoid by working in double. */
BUILTIN real tanpi(real x) { return sinpi((double)x) / cospi((double)x); }
