#include "tests/builtins/maths_functions.h"

#include <limits.h>
#include <math.h>

/* Correctly rounded, allowing for the reference's own rounding. */
#define NEAREST 0.501
/* A relative error of about 1e-5. */
#define NATIVE 168
#define TWENTY_BITS 8

static long double exact_acospi(long double x)
{
    return acosl(x) / M_PIl;
}

static long double exact_asinpi(long double x)
{
    return asinl(x) / M_PIl;
}

static long double exact_atanpi(long double x)
{
    return atanl(x) / M_PIl;
}

static long double exact_atan2pi(long double y, long double x)
{
    return atan2l(y, x) / M_PIl;
}

static long double exact_sinpi(long double x)
{
    long double r = remainderl(x, 2);
    if (fabsl(r) > 0.5L)
        r = copysignl(1, r) - r;
    return r == 0 ? copysignl(0, x) : sinl(r * M_PIl);
}

static long double exact_cospi(long double x)
{
    return sinl((0.5L - fabsl(remainderl(x, 2))) * M_PIl);
}

static long double exact_tanpi(long double x)
{
    return exact_sinpi(x) / exact_cospi(x);
}

static long double exact_rsqrt(long double x)
{
    return 1 / sqrtl(x);
}

static long double exact_recip(long double x)
{
    return 1 / x;
}

static long double exact_divide(long double x, long double y)
{
    return x / y;
}

static long double exact_degrees(long double x)
{
    return x * 180 / M_PIl;
}

static long double exact_radians(long double x)
{
    return x * M_PIl / 180;
}

static long double exact_sign(long double x)
{
    if (isnan(x))
        return 0;
    return x == 0 ? x : copysignl(1, x);
}

static long double gamma_sign(long double x)
{
    if (!isfinite(x) || (x <= 0 && x == floorl(x)))
        return 0;
    return x > 0 || fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

static long double exact_fract(struct arguments a, const struct format *format)
{
    if (a.x == 0 || isinf(a.x))
        return copysignl(0, a.x);
    return isnan(a.x) ? a.x : fminl(a.x - floorl(a.x), 1 - format_ulp(format, 0.5L));
}

static long double exact_modf(long double x)
{
    long double whole = 0;
    return modfl(x, &whole);
}

static long double frexp_fraction(long double x)
{
    int exponent = 0;
    return frexpl(x, &exponent);
}

static long double frexp_exponent(long double x)
{
    return isfinite(x) && x != 0 ? logbl(x) + 1 : 0;
}

static long double exact_ilogb(long double x)
{
    if (!isfinite(x))
        return INT_MAX;
    return x == 0 ? INT_MIN : logbl(x);
}

static long double exact_powr(long double x, long double y)
{
    if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

/* The C library reports three bits of the quotient, and OpenCL seven. */
static long double remquo_quotient(long double x, long double y)
{
    long double part = fmodl(x, y * 128);
    long double quotient = rintl((part - remainderl(part, y)) / y);
    return isnan(quotient) ? 0 : fmodl(quotient, 128);
}

static long double exact_length(long double x, long double y)
{
    return sqrtl(x * x + y * y);
}

static long double normalized_x(long double x, long double y)
{
    if (isnan(x) || isnan(y))
        return NAN;
    if (isinf(x) || isinf(y)) {
        x = isinf(x) ? copysignl(1, x) : 0 * x;
        y = isinf(y) ? 1 : 0;
    }
    return x == 0 ? x : x / exact_length(x, y);
}

static long double exact_fma(struct arguments a, const struct format *format)
{
    if (format == &half_format)
        return format_round(format, fmal(a.x, a.y, a.z));
    return format == &float_format ? fmaf((float)a.x, (float)a.y, (float)a.z) : fma(a.x, a.y, a.z);
}

static long double exact_nextafter(struct arguments a, const struct format *format)
{
    if (isunordered(a.x, a.y) || a.x == a.y)
        return isnan(a.x) ? a.x : a.y;
    long double start = isinf(a.x) ? copysignl(ldexpl(1, format->greatest_exponent + 1), a.x) : a.x;
    long double step = format_ulp(format, nextafterl(start, a.y));
    long double next = format_round(format, a.y > a.x ? start + step : start - step);
    return next == 0 ? copysignl(0, a.x) : next;
}

static long double exact_ldexp(struct arguments a, const struct format *format)
{
    (void)format;
    return ldexpl(a.x, (int)a.n);
}

static long double exact_pown(struct arguments a, const struct format *format)
{
    (void)format;
    return powl(a.x, a.n);
}

static long double exact_rootn(struct arguments a, const struct format *format)
{
    (void)format;
    bool odd = fmod(a.n, 2) != 0;
    if (a.n == 0 || (a.x < 0 && !odd))
        return NAN;
    return copysignl(powl(fabsl(a.x), 1.0L / a.n), odd ? a.x : 1);
}

static long double always_nan(long double x)
{
    return x + NAN;
}

/* The bounds are those of OpenCL C 1.2, section 7.4, where it gives one. */
const struct maths_function maths_functions[] = {
    {"acos", 4, .unary = acosl},
    {"acosh", 4, .unary = acoshl},
    {"asin", 4, .unary = asinl},
    {"asinh", 4, .unary = asinhl},
    {"atan", 5, .unary = atanl},
    {"atanh", 5, .unary = atanhl},
    {"cbrt", 2, .unary = cbrtl},
    {"ceil", 0, .unary = ceill},
    {"cos", 4, .unary = cosl},
    {"cosh", 4, .unary = coshl},
    {"erf", 16, .unary = erfl},
    {"erfc", 16, .unary = erfcl},
    {"exp", 3, .unary = expl},
    {"exp2", 3, .unary = exp2l},
    {"exp10", 3, .unary = exp10l},
    {"expm1", 3, .unary = expm1l},
    {"fabs", 0, .unary = fabsl},
    {"floor", 0, .unary = floorl},
    {"log", 3, .unary = logl},
    {"log2", 3, .unary = log2l},
    {"log10", 3, .unary = log10l},
    {"log1p", 2, .unary = log1pl},
    {"logb", 0, .unary = logbl},
    {"rint", 0, .unary = rintl},
    {"round", 0, .unary = roundl},
    {"sin", 4, .unary = sinl},
    {"sinh", 4, .unary = sinhl},
    {"sqrt", NEAREST, .unary = sqrtl},
    {"tan", 5, .unary = tanl},
    {"tanh", 5, .unary = tanhl},
    {"tgamma", 16, .unary = tgammal},
    {"trunc", 0, .unary = truncl},
    {"acospi", 5, .unary = exact_acospi},
    {"asinpi", 5, .unary = exact_asinpi},
    {"atanpi", 5, .unary = exact_atanpi},
    {"cospi", 4, .unary = exact_cospi},
    {"sinpi", 4, .unary = exact_sinpi},
    {"tanpi", 6, .unary = exact_tanpi},
    {"rsqrt", 2, .unary = exact_rsqrt},
    {"degrees", 2, .unary = exact_degrees},
    {"radians", 2, .unary = exact_radians},
    {"sign", 0, .unary = exact_sign},
    {"lgamma", 16, .unary = lgammal, .flags = NEAR_ZEROS | ANY_ZERO},
    {"lgamma_r", 16, .unary = lgammal, .expression = "lgamma_r(x, &q)",
     .flags = NEAR_ZEROS | ANY_ZERO},
    {"lgamma_r.sign", 0, .unary = gamma_sign,
     .expression = "(lgamma_r(x, &q), isfinite(x) ? q : 0)"},
    {"sincos", 4, .unary = sinl, .expression = "sincos(x, &t)"},
    {"sincos.cosine", 4, .unary = cosl, .expression = "(sincos(x, &t), t)"},
    {"fract", NEAREST, .general = exact_fract, .expression = "fract(x, &t)", .flags = ONLY_X},
    {"fract.floor", 0, .unary = floorl, .expression = "(fract(x, &t), t)"},
    {"modf", 0, .unary = exact_modf, .expression = "modf(x, &t)"},
    {"modf.whole", 0, .unary = truncl, .expression = "(modf(x, &t), t)"},
    {"frexp", 0, .unary = frexp_fraction, .expression = "frexp(x, &q)"},
    {"frexp.exponent", 0, .unary = frexp_exponent, .expression = "(frexp(x, &q), q)"},
    {"ilogb", 0, .unary = exact_ilogb},
    {"atan2", 6, .binary = atan2l},
    {"copysign", 0, .binary = copysignl},
    {"fdim", NEAREST, .binary = fdiml},
    {"fmod", 0, .binary = fmodl},
    {"hypot", 4, .binary = hypotl},
    {"pow", 16, .binary = powl},
    {"remainder", 0, .binary = remainderl},
    {"fmax", 0, .binary = fmaxl, .flags = ANY_ZERO},
    {"fmin", 0, .binary = fminl, .flags = ANY_ZERO},
    {"atan2pi", 6, .binary = exact_atan2pi},
    {"powr", 16, .binary = exact_powr},
    {"maxmag", 0, .binary = fmaxmagl, .flags = ANY_ZERO},
    {"minmag", 0, .binary = fminmagl, .flags = ANY_ZERO},
    {"remquo", 0, .binary = remainderl, .expression = "remquo(x, y, &q)"},
    {"remquo.quotient", 0, .binary = remquo_quotient,
     .expression = "isnan(remquo(x, y, &q)) ? 0 : q % 128", .flags = ANY_ZERO},
    {"length", 4, .binary = exact_length, .expression = "length((real2)(x, y))"},
    {"normalize", 4, .binary = normalized_x, .expression = "normalize((real2)(x, y)).x",
     .flags = LOOSE_EDGES},
    {"fma", 0, .general = exact_fma, .expression = "fma(x, y, z)"},
    {"nextafter", 0, .general = exact_nextafter, .expression = "nextafter(x, y)"},
    {"ldexp", NEAREST, .general = exact_ldexp, .expression = "ldexp(x, n)"},
    {"pown", 16, .general = exact_pown, .expression = "pown(x, n)"},
    {"rootn", 16, .general = exact_rootn, .expression = "rootn(x, n)"},
    {"nan", 0, .unary = always_nan, .expression = "nan(as_real_bits(x))"},
    {"half_cos", 8192, .unary = cosl, .flags = FLOAT_ONLY},
    {"half_exp", 8192, .unary = expl, .flags = FLOAT_ONLY},
    {"half_exp2", 8192, .unary = exp2l, .flags = FLOAT_ONLY},
    {"half_exp10", 8192, .unary = exp10l, .flags = FLOAT_ONLY},
    {"half_log", 8192, .unary = logl, .flags = FLOAT_ONLY},
    {"half_log2", 8192, .unary = log2l, .flags = FLOAT_ONLY},
    {"half_log10", 8192, .unary = log10l, .flags = FLOAT_ONLY},
    {"half_sin", 8192, .unary = sinl, .flags = FLOAT_ONLY},
    {"half_sqrt", 8192, .unary = sqrtl, .flags = FLOAT_ONLY},
    {"half_tan", 8192, .unary = tanl, .flags = FLOAT_ONLY},
    {"half_recip", 8192, .unary = exact_recip, .flags = FLOAT_ONLY},
    {"half_rsqrt", 8192, .unary = exact_rsqrt, .flags = FLOAT_ONLY},
    {"half_divide", 8192, .binary = exact_divide, .flags = FLOAT_ONLY},
    {"half_powr", 8192, .binary = exact_powr, .flags = FLOAT_ONLY},
    {"native_cos", NATIVE, .unary = cosl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_exp", NATIVE, .unary = expl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_exp2", TWENTY_BITS, .unary = exp2l, .flags = FLOAT_ONLY | ORDINARY},
    {"native_exp10", NATIVE, .unary = exp10l, .flags = FLOAT_ONLY | ORDINARY},
    {"native_log", NATIVE, .unary = logl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_log2", NATIVE, .unary = log2l, .flags = FLOAT_ONLY | ORDINARY},
    {"native_log10", NATIVE, .unary = log10l, .flags = FLOAT_ONLY | ORDINARY},
    {"native_sin", NATIVE, .unary = sinl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_sqrt", NATIVE, .unary = sqrtl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_tan", NATIVE, .unary = tanl, .flags = FLOAT_ONLY | ORDINARY},
    {"native_recip", TWENTY_BITS, .unary = exact_recip, .flags = FLOAT_ONLY | ORDINARY},
    {"native_rsqrt", TWENTY_BITS, .unary = exact_rsqrt, .flags = FLOAT_ONLY | ORDINARY},
    {"native_divide", NATIVE, .binary = exact_divide, .flags = FLOAT_ONLY | ORDINARY},
    {"native_powr", NATIVE, .binary = exact_powr, .flags = FLOAT_ONLY | ORDINARY},
};
const unsigned maths_function_count = COUNT_OF(maths_functions);
