/* Reciprocals, and the native_ and half_ forms. */
#include "ir/builtins/library.h"

BUILTIN float rsqrt(float x) { return __ioc_rsqrt(x); }
BUILTIN double rsqrt(double x) { return 1 / sqrt(x); }
BUILTIN float native_rsqrt(float x) { return __ioc_native_rsqrt(x); }
BUILTIN float native_recip(float x) { return __ioc_native_recip(x); }
BUILTIN float half_rsqrt(float x) { return rsqrt(x); }
BUILTIN float half_recip(float x) { return 1 / x; }
BUILTIN float native_cos(float x) { return cos(x); }
BUILTIN float native_exp(float x) { return exp(x); }
BUILTIN float native_exp2(float x) { return exp2(x); }
BUILTIN float native_exp10(float x) { return exp10(x); }
BUILTIN float native_log(float x) { return log(x); }
BUILTIN float native_log2(float x) { return log2(x); }
BUILTIN float native_log10(float x) { return log10(x); }
BUILTIN float native_sin(float x) { return sin(x); }
BUILTIN float native_sqrt(float x) { return sqrt(x); }
BUILTIN float native_tan(float x) { return tan(x); }
BUILTIN float native_powr(float x, float y) { return powr(x, y); }
BUILTIN float native_divide(float x, float y) { return x / y; }
BUILTIN float half_cos(float x) { return cos(x); }
BUILTIN float half_exp(float x) { return exp(x); }
BUILTIN float half_exp2(float x) { return exp2(x); }
BUILTIN float half_exp10(float x) { return exp10(x); }
BUILTIN float half_log(float x) { return log(x); }
BUILTIN float half_log2(float x) { return log2(x); }
BUILTIN float half_log10(float x) { return log10(x); }
BUILTIN float half_sin(float x) { return sin(x); }
BUILTIN float half_sqrt(float x) { return sqrt(x); }
BUILTIN float half_tan(float x) { return tan(x); }
BUILTIN float half_powr(float x, float y) { return powr(x, y); }
BUILTIN float half_divide(float x, float y) { return x / y; }
