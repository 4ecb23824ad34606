/* The native_ and half_ forms, which exist for float only.
 *
 * A form that would save only an operation or two is the full function.
 */
#include "builtins/library/maths/real.h"

#if !IS_DOUBLE

BUILTIN float native_exp2(float x)
{
    /* At the two bounds, the power of two has the bits of zero and of infinity. */
    x = min(max(x, -127.0f), 128.0f);
    float shifted = x + (SHIFTER + BIAS), r = x - (shifted - (SHIFTER + BIAS));
    return mad(exp2_polynomial(r), r, 1.0f) * from_bits(bits_of(shifted) << FRACTION_BITS);
}

/* sin(x - k pi), negated if `shifted` is odd. */
HELPER float sine_from(float x, float k, float shifted)
{
    float high = pick(__ioc_has_fma(), R(2 * HALF_PI_0), 3.140625f);
    float r = mad(k, R(high - M_PI), mad(k, -high, x)), z = r * r;
    return flip_sign(r * mad(native_sin_polynomial(z), z, 1.0f), bits_of(shifted) << 31);
}

BUILTIN float native_sin(float x)
{
    float shifted = mad(x, M_1_PI_F, SHIFTER);
    return sine_from(x, shifted - SHIFTER, shifted);
}

BUILTIN float native_cos(float x)
{
    float shifted = mad(x, M_1_PI_F, 0.5f) + SHIFTER;
    return sine_from(x, shifted - SHIFTER - 0.5f, shifted);
}

BUILTIN float native_divide(float x, float y) { return x / y; }
BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * R(M_LN10 / M_LN2)); }
BUILTIN float native_log(float x) { return log(x); }
BUILTIN float native_log2(float x) { return log2(x); }
BUILTIN float native_log10(float x) { return log10(x); }
BUILTIN float native_powr(float x, float y) { return native_exp2(y * log2(x)); }
BUILTIN float native_recip(float x) { return __ioc_native_recip(x); }
BUILTIN float native_rsqrt(float x) { return __ioc_native_rsqrt(x); }
BUILTIN float native_sqrt(float x) { return sqrt(x); }
BUILTIN float native_tan(float x) { return tan(x); }

BUILTIN float half_cos(float x) { return cos(x); }
BUILTIN float half_divide(float x, float y) { return x / y; }
BUILTIN float half_exp(float x) { return exp(x); }
BUILTIN float half_exp2(float x) { return exp2(x); }
BUILTIN float half_exp10(float x) { return exp10(x); }
BUILTIN float half_log(float x) { return log(x); }
BUILTIN float half_log2(float x) { return log2(x); }
BUILTIN float half_log10(float x) { return log10(x); }
BUILTIN float half_powr(float x, float y) { return exp2(y * log2(x)); }
BUILTIN float half_recip(float x) { return 1 / x; }
BUILTIN float half_rsqrt(float x) { return rsqrt(x); }
BUILTIN float half_sin(float x) { return sin(x); }
BUILTIN float half_sqrt(float x) { return sqrt(x); }
BUILTIN float half_tan(float x) { return tan(x); }

#endif
