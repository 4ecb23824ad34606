/* Maths functions whose results are exact or correctly rounded (OpenCL C 1.2, section 6.12.2). */
#include "ir/builtins/real.h"

/* The largest T below 1. */
#define ALMOST_ONE(T, S) AS(T, AS(S, (T)1) - 1)

#define INSTRUCTIONS(T, ...)                                                                       \
    BUILTIN T fabs(T x) { return __builtin_elementwise_abs(x); }                                   \
    BUILTIN T sqrt(T x) { return __builtin_elementwise_sqrt(x); }                                  \
    BUILTIN T floor(T x) { return __builtin_elementwise_floor(x); }                                \
    BUILTIN T ceil(T x) { return __builtin_elementwise_ceil(x); }                                  \
    BUILTIN T trunc(T x) { return __builtin_elementwise_trunc(x); }                                \
    BUILTIN T rint(T x) { return __builtin_elementwise_rint(x); }                                  \
    BUILTIN T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }                  \
    BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }                        \
    BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }                        \
    BUILTIN T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }                    \
    BUILTIN T mad(T a, T b, T c)                                                                   \
    {                                                                                              \
        _Pragma("OPENCL FP_CONTRACT ON") return a * b + c;                                         \
    }
EACH_REAL(INSTRUCTIONS)

#define COMPARISONS(T, S, U, ...)                                                                  \
    BUILTIN T round(T x) { return trunc(x + copysign(ALMOST_ONE(T, S) / 2, x)); }                  \
    BUILTIN T fdim(T x, T y) { return pick(x <= y, (T)0, x - y); }                                 \
    BUILTIN T maxmag(T x, T y)                                                                     \
    {                                                                                              \
        return pick(fabs(x) > fabs(y), x, pick(fabs(y) > fabs(x), y, fmax(x, y)));                 \
    }                                                                                              \
    BUILTIN T minmag(T x, T y)                                                                     \
    {                                                                                              \
        return pick(fabs(x) < fabs(y), x, pick(fabs(y) < fabs(x), y, fmin(x, y)));                 \
    }                                                                                              \
    BUILTIN T nan(U code) { return AS(T, code | (U)HIGHEST(S) >> (FRACTION_BITS(T) - 1)            \
                                                    << (FRACTION_BITS(T) - 1)); }                  \
    BUILTIN T nextafter(T x, T y)                                                                  \
    {                                                                                              \
        T next = AS(T, AS(U, x) + pick((x < y) == (x > 0), (U)1, (U)-1));                          \
        next = pick(x == 0, copysign(AS(T, (U)1), y), next);                                       \
        return pick(isunordered(x, y), x + y, pick(x == y, y, next));                              \
    }
EACH_REAL(COMPARISONS)

#define EXPONENTS(T, S, U, ...)                                                                    \
    HELPER bool is_ordinary(T x) { return (fabs(x) > 0) & (fabs(x) < INFINITY); }                  \
    BUILTIN T frexp(T x, private int *exponent)                                                    \
    {                                                                                              \
        bool subnormal = fabs(x) < LEAST_NORMAL(T);                                                \
        U bits = AS(U, x * pick(subnormal, (T)0x1p60, (T)1)), field = AS(U, (T)INFINITY);          \
        int biased = (bits & field) >> FRACTION_BITS(T);                                           \
        *exponent = pick(is_ordinary(x), biased - (BIAS(T) - 1) - pick(subnormal, 60, 0), 0);      \
        return pick(is_ordinary(x), AS(T, (bits & ~field) | AS(U, (T)0.5)), x);                    \
    }                                                                                              \
    BUILTIN int ilogb(T x)                                                                         \
    {                                                                                              \
        int exponent;                                                                              \
        frexp(x, &exponent);                                                                       \
        int special = pick(x == 0, FP_ILOGB0, pick(x != x, FP_ILOGBNAN, INT_MAX));                 \
        return pick(is_ordinary(x), exponent - 1, special);                                        \
    }                                                                                              \
    BUILTIN T logb(T x)                                                                            \
    {                                                                                              \
        return pick(is_ordinary(x), (T)ilogb(x), pick(x == 0, (T)-INFINITY, fabs(x)));             \
    }                                                                                              \
    BUILTIN T ldexp(T x, int n)                                                                    \
    {                                                                                              \
        T result = x * power_of_two_##T(clamp(n, 1 - BIAS(T), BIAS(T)));                           \
        if (RARELY(abs(n) >= BIAS(T))) {                                                           \
            /* The first product is exact, so a subnormal result is rounded once. */               \
            int exponent;                                                                          \
            T fraction = frexp(x, &exponent);                                                      \
            exponent += clamp(n, -4 * BIAS(T), 4 * BIAS(T));                                       \
            exponent = clamp(exponent, 8 - 2 * BIAS(T), 2 * BIAS(T));                              \
            result = fraction * power_of_two_##T(exponent >> 1) *                                  \
                     power_of_two_##T(exponent - (exponent >> 1));                                 \
        }                                                                                          \
        return result;                                                                             \
    }
EACH_REAL(EXPONENTS)

#define WHOLE_PARTS(T, S, ...)                                                                     \
    BUILTIN T fract(T x, private T *whole)                                                         \
    {                                                                                              \
        *whole = floor(x);                                                                         \
        T fraction = min(x - *whole, ALMOST_ONE(T, S));                                            \
        return pick((x == 0) | isinf(x), copysign((T)0, x), fraction);                             \
    }                                                                                              \
    BUILTIN T modf(T x, private T *whole)                                                          \
    {                                                                                              \
        *whole = trunc(x);                                                                         \
        return copysign(pick(isinf(x), (T)0, x - *whole), x);                                      \
    }
EACH_REAL(WHOLE_PARTS)
