/* The first step of a logarithm. */
#ifndef IOC_BUILTINS_LIBRARY_MATHS_SPLIT_H
#define IOC_BUILTINS_LIBRARY_MATHS_SPLIT_H

#include "builtins/library/maths/real.h"

/* For a positive normal x, returns f such that x = 2^exponent * (1 + f), with 1 + f between the
 * square roots of 1/2 and 2. */
HELPER real split(real x, real *exponent)
{
    real_bits offset = bits_of(x) - bits_of(M_SQRT1_2);
#if IS_DOUBLE
    /* Before AVX-512, x86 vectors can neither convert a long nor shift it with its sign. */
    *exponent = from_bits((offset + bits_of(1)) >> 52 | bits_of(0x1p52)) - (0x1p52 + BIAS);
#else
    *exponent = (int)offset >> 23;
#endif
    return from_bits((offset & FRACTION_MASK) + bits_of(M_SQRT1_2)) - 1;
}

/* The logarithm of zero, infinity, a NaN or a negative number. */
HELPER real special_logarithm(real x) { return pick(x == 0, R(-INFINITY), pick(x < 0, R(NAN), x)); }

#endif
