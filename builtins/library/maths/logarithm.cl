/* Logarithms: log(x) = exponent * log(2) + log(1 + f). */
#include "builtins/library/maths/split.h"

#define LOG10_OF_2 (M_LN2 / M_LN10)

/* ln(1 + f) - f + addend */
HELPER real ln_excess(real f, real addend)
{
#if IS_DOUBLE
    /* ln(1 + f) = 2 atanh(s), and 2s = f - s f. */
    real s = f / (2 + f), z = s * s;
    return mad(s, mad(z, log_polynomial(z), -f), addend);
#else
    return mad(f * f, log_polynomial(f), addend);
#endif
}

HELPER real finish_log(real f, real exponent) { return mad(exponent, R(M_LN2), ln_excess(f, f)); }

HELPER real finish_log2(real f, real exponent)
{
#if IS_DOUBLE
    return mad(ln_excess(f, f), M_LOG2E, exponent);
#else
    return mad(f, log2_polynomial(f), exponent);
#endif
}

HELPER real finish_log10(real f, real exponent)
{
#if IS_DOUBLE
    real small = mad(ln_excess(f, f), M_LOG10E, exponent * LOG10_OF_2_1);
#else
    real small = mad(f, log10_polynomial(f), exponent * R(LOG10_OF_2_1));
#endif
    return mad(exponent, R(LOG10_OF_2_0), small);
}

#define LOGARITHM(name)                                                                            \
    COLD real COLD_NAME(name)(real subnormal)                                                      \
    {                                                                                              \
        real exponent, f = split(subnormal * R(0x1p60), &exponent);                                \
        return finish_##name(f, exponent - 60);                                                    \
    }                                                                                              \
    BUILTIN real name(real x)                                                                      \
    {                                                                                              \
        real exponent, f = split(x, &exponent);                                                    \
        real result = finish_##name(f, exponent);                                                  \
        if (RARELY(!is_positive_normal(x))) {                                                      \
            result = special_logarithm(x);                                                         \
            if (RARELY((x > 0) & (x < LEAST_NORMAL)))                                              \
                result = COLD_NAME(name)(x);                                                       \
        }                                                                                          \
        return result;                                                                             \
    }
LOGARITHM(log)
LOGARITHM(log2)
LOGARITHM(log10)

BUILTIN real log1p(real x)
{
    real sum = 1 + x, exponent, f = split(sum, &exponent);
    /* What rounding took from the sum, times the logarithm's slope. */
    real lost = (x - (sum - 1)) / sum;
    real small = ln_excess(f, mad(exponent, R(LN2_1), lost));
    real result = mad(exponent, R(LN2_0), f + small);
    return pick(is_positive_normal(sum), pick(x == 0, x, result), special_logarithm(sum));
}
