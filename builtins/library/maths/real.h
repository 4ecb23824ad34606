/* Each file in this folder is compiled twice: `real` is float, then double. */
#ifndef IOC_BUILTINS_LIBRARY_MATHS_REAL_H
#define IOC_BUILTINS_LIBRARY_MATHS_REAL_H

#include "builtins/library/library.h"

#if IS_DOUBLE
typedef double real;
typedef ulong real_bits;
typedef long real_rank;
#define BY_TYPE(in_float, in_double) (in_double)
#define COLD_NAME(name) __ioc_cold_##name##_double
#else
typedef float real;
typedef uint real_bits;
typedef int real_rank;
#define BY_TYPE(in_float, in_double) (in_float)
#define COLD_NAME(name) __ioc_cold_##name##_float
#endif

/* NAME_polynomial and the parts NAME_0, NAME_1, ... of constants: see coefficients.py. */
#include "coefficients.h"

/* A constant of type `real`. */
#define R(value) ((real)(value))

#define FRACTION_BITS BY_TYPE(23, 52)
#define BIAS BY_TYPE(127, 1023)
#define LEAST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define SIGN_BIT ((real_bits)1 << (BITS(real) - 1))
#define FRACTION_MASK (((real_bits)1 << FRACTION_BITS) - 1)

/* Adding this rounds a much smaller number to a whole one, and leaves that in the low bits. */
#define SHIFTER BY_TYPE(0x1.8p23f, 0x1.8p52)

HELPER real_bits bits_of(real x) { return AS(real_bits, x); }
HELPER real from_bits(real_bits bits) { return AS(real, bits); }

/* `exponent` must be that of a normal number. */
HELPER real power_of_two(int exponent)
{
    return from_bits((real_bits)(exponent + BIAS) << FRACTION_BITS);
}

/* Negates x if the top bit of `bits` is set. */
HELPER real flip_sign(real x, real_bits bits) { return from_bits(bits_of(x) ^ (bits & SIGN_BIT)); }

HELPER bool is_finite_nonzero(real x) { return (fabs(x) > 0) & (fabs(x) < INFINITY); }
HELPER bool is_subnormal(real x) { return (fabs(x) > 0) & (fabs(x) < LEAST_NORMAL); }

HELPER bool is_positive_normal(real x)
{
    return bits_of(x) - bits_of(LEAST_NORMAL) < bits_of(INFINITY) - bits_of(LEAST_NORMAL);
}

/* a * b + c where the two nearly cancel, with the product's low half kept. Without a fused
 * instruction, the factors are halved so that the partial products are exact (Dekker). */
HELPER real residual(real a, real b, real c)
{
    if (__ioc_has_fma())
        return fma(a, b, c);
    real_bits upper = ~(real_bits)0 << BY_TYPE(12, 27);
    real a_high = from_bits(bits_of(a) & upper), a_low = a - a_high;
    real b_high = from_bits(bits_of(b) & upper), b_low = b - b_high;
    return a_high * b_high + c + a_high * b_low + a_low * b_high + a_low * b_low;
}

#endif
