/* The layout of floating-point numbers, for the maths functions. */
#ifndef IOC_IR_BUILTINS_REAL_H
#define IOC_IR_BUILTINS_REAL_H

#include "ir/builtins/library.h"

#define FRACTION_BITS(T) (sizeof(T) == sizeof(float) ? 23 : 52)
#define BIAS(T) (sizeof(T) == sizeof(float) ? 127 : 1023)
#define LEAST_NORMAL(T) ((T)(sizeof(T) == sizeof(float) ? FLT_MIN : DBL_MIN))

/* Adding this rounds a smaller number to a whole one, and leaves that in the low bits. */
#define SHIFTER(T) ((T)(sizeof(T) == sizeof(float) ? 0x1.8p23 : 0x1.8p52))

#define REAL_HELPERS(T, S, U, ...)                                                                 \
    /* `exponent` must be that of a normal number. */                                              \
    HELPER T power_of_two_##T(S exponent)                                                          \
    {                                                                                              \
        return AS(T, (U)(exponent + BIAS(T)) << FRACTION_BITS(T));                                 \
    }                                                                                              \
    /* Negates x if the top bit of `bits` is set. */                                               \
    HELPER T flip_sign(T x, U bits) { return AS(T, AS(U, x) ^ (bits & (U)LOWEST(S))); }            \
    /* Negates x if `other` has its sign bit set. */                                               \
    HELPER T times_sign(T x, T other) { return flip_sign(x, AS(U, other)); }
EACH_REAL(REAL_HELPERS)

#endif
