/* The last step of an exponential: multiplying by 2^k, where `shifted` is k + SHIFTER. */
#ifndef IOC_BUILTINS_LIBRARY_MATHS_SCALE_H
#define IOC_BUILTINS_LIBRARY_MATHS_SCALE_H

#include "builtins/library/maths/real.h"

/* Up to this |k|, the product is a normal number. */
#define NORMAL_REACH R(BIAS - 2)
/* Past this |k|, it is zero or infinite. */
#define FINITE_REACH R(BIAS + FRACTION_BITS + 1)

/* For a fraction between 0.5 and 2, and k within NORMAL_REACH. */
HELPER real scale_normal(real fraction, real shifted)
{
    return from_bits(bits_of(fraction) + (bits_of(shifted) << FRACTION_BITS));
}

/* For any power, which k is close to. Beyond FINITE_REACH, the other arguments are ignored. */
HELPER real scale_any(real fraction, real shifted, real power)
{
    bool finite = fabs(power) <= FINITE_REACH;
    /* Unused lanes must not underflow: that is slow on x86. */
    real_bits twice_biased = bits_of(pick(finite, shifted, SHIFTER)) - bits_of(SHIFTER) + 2 * BIAS;
    real_bits first = twice_biased >> 1, second = twice_biased - first;
    real scaled = fraction * from_bits(first << FRACTION_BITS) * from_bits(second << FRACTION_BITS);
    return pick(finite, scaled, pick(power < 0, R(0), power * INFINITY));
}

#endif
