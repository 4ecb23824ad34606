#include "tests/builtins/maths_quick.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* Exact for a float, and from -1 to 1. */
static double modulo_two(double x)
{
    return x - 2 * rint(x / 2);
}

static double quick_sinpi(double x)
{
    double r = modulo_two(x);
    if (fabs(r) > 0.5)
        r = copysign(1, r) - r;
    return r == 0 ? copysign(0, x) : sin(r * M_PI);
}

static double quick_cospi(double x)
{
    return sin((0.5 - fabs(modulo_two(x))) * M_PI);
}

static double quick_fract(double x)
{
    if (x == 0 || isinf(x))
        return copysign(0, x);
    return x - floor(x) > 0x1.fffffep-1 ? 0x1.fffffep-1 : x - floor(x);
}

static double quick_gamma_sign(double x)
{
    if (!isfinite(x) || (x <= 0 && x == floor(x)))
        return 0;
    return x > 0 || modulo_two(floor(x)) == 0 ? 1 : -1;
}

static double quick_acospi(double x)
{
    return acos(x) / M_PI;
}

static double quick_asinpi(double x)
{
    return asin(x) / M_PI;
}

static double quick_atanpi(double x)
{
    return atan(x) / M_PI;
}

static double quick_rsqrt(double x)
{
    return 1 / sqrt(x);
}

static double quick_recip(double x)
{
    return 1 / x;
}

static double quick_degrees(double x)
{
    return x * (180 / M_PI);
}

static double quick_radians(double x)
{
    return x * (M_PI / 180);
}

static double quick_sign(double x)
{
    return x == 0 ? x : (x > 0) - (x < 0);
}

static double quick_nan(double x)
{
    return x + NAN;
}

static double quick_tanpi(double x)
{
    return quick_sinpi(x) / quick_cospi(x);
}

static double quick_modf(double x)
{
    return modf(x, &(double){0});
}

static double quick_frexp(double x)
{
    return frexp(x, &(int){0});
}

static double quick_exponent(double x)
{
    return isfinite(x) && x != 0 ? logb(x) + 1 : 0;
}

static double quick_ilogb(double x)
{
    return !isfinite(x) ? INT_MAX : fmax(logb(x), INT_MIN);
}

static const struct quick_reference references[] = {
    {"acos", acos, 0},
    {"acosh", acosh, 0},
    {"asin", asin, -1},
    {"asinh", asinh, -1},
    {"atan", atan, -1},
    {"atanh", atanh, -1},
    {"cbrt", cbrt, -1},
    {"ceil", ceil, 0},
    {"cos", cos, 1},
    {"cosh", cosh, 1},
    {"erf", erf, -1},
    {"erfc", erfc, 0},
    {"exp", exp, 0},
    {"exp2", exp2, 0},
    {"exp10", exp10, 0},
    {"expm1", expm1, 0},
    {"fabs", fabs, 1},
    {"floor", floor, 0},
    {"log", log, 0},
    {"log2", log2, 0},
    {"log10", log10, 0},
    {"log1p", log1p, 0},
    {"logb", logb, 1},
    {"rint", rint, -1},
    {"round", round, -1},
    {"sin", sin, -1},
    {"sinh", sinh, -1},
    {"sqrt", sqrt, 0},
    {"tan", tan, -1},
    {"tanh", tanh, -1},
    {"tgamma", tgamma, 0},
    {"trunc", trunc, -1},
    {"lgamma", lgamma, 0},
    {"acospi", quick_acospi, 0},
    {"asinpi", quick_asinpi, -1},
    {"atanpi", quick_atanpi, -1},
    {"cospi", quick_cospi, 1},
    {"sinpi", quick_sinpi, -1},
    {"tanpi", quick_tanpi, -1},
    {"rsqrt", quick_rsqrt, 0},
    {"degrees", quick_degrees, 0},
    {"radians", quick_radians, 0},
    {"sign", quick_sign, 0},
    {"fract", quick_fract, 0},
    {"modf", quick_modf, -1},
    {"frexp", quick_frexp, -1},
    {"ilogb", quick_ilogb, 1},
    {"nan", quick_nan, 0},
    {"lgamma_r.sign", quick_gamma_sign, 0},
    {"frexp.exponent", quick_exponent, 1},
    {"half_recip", quick_recip, 0},
};

const struct quick_reference *maths_quick_reference(const char *name)
{
    for (size_t i = 0; i < sizeof references / sizeof *references; i++)
        if (strcmp(references[i].name, name) == 0)
            return &references[i];
    return NULL;
}
