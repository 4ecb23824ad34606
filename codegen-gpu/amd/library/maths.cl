/* Functions that the hardware has instructions for. */
#include "codegen-gpu/amd/library/library.h"

/* gfx8 has the instruction, but at a fraction of the speed of a multiplication and an addition. */
bool __ioc_has_fma(void) { return __amd_generation() >= 9; }
bool __ioc_has_half_convert(void) { return true; }
bool __ioc_items_take_turns(void) { return false; }

float __ioc_rsqrt(float x)
{
    /* The instruction is within 1 ulp, but takes a subnormal number for zero. */
    bool tiny = x < FLT_MIN;
    return __builtin_amdgcn_rsqf(x * (tiny ? 0x1p24f : 1)) * (tiny ? 0x1p12f : 1);
}

BUILTIN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
BUILTIN double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
BUILTIN float ldexp(float x, int n) { return __builtin_ldexpf(x, n); }
BUILTIN double ldexp(double x, int n) { return __builtin_ldexp(x, n); }

/* LLVM expands these around the instructions, to OpenCL's bounds and with subnormal numbers. */
BUILTIN float sqrt(float x) { return __builtin_sqrtf(x); }
BUILTIN float exp(float x) { return __builtin_expf(x); }
BUILTIN float exp2(float x) { return __builtin_exp2f(x); }
BUILTIN float exp10(float x) { return __builtin_exp10f(x); }
BUILTIN float log(float x) { return __builtin_logf(x); }
BUILTIN float log2(float x) { return __builtin_log2f(x); }
BUILTIN float log10(float x) { return __builtin_log10f(x); }

/* These are within the 8192 ulp of the half_ forms, which need not support subnormal numbers. */
#define REDUCED(name, value)                                                                       \
    BUILTIN float native_##name(float x) { return value; }                                         \
    BUILTIN float half_##name(float x) { return value; }

REDUCED(exp, __builtin_amdgcn_exp2f(x *M_LOG2E_F))
REDUCED(exp2, __builtin_amdgcn_exp2f(x))
REDUCED(exp10, __builtin_amdgcn_exp2f((float)(M_LN10 / M_LN2) * x))
REDUCED(log, __builtin_amdgcn_logf(x) * M_LN2_F)
REDUCED(log2, __builtin_amdgcn_logf(x))
REDUCED(log10, __builtin_amdgcn_logf(x) * (float)(M_LN2 / M_LN10))
REDUCED(recip, __builtin_amdgcn_rcpf(x))
REDUCED(rsqrt, __builtin_amdgcn_rsqf(x))
REDUCED(sqrt, __builtin_amdgcn_sqrtf(x))

/* LLVM scales the angle to turns, and reduces it where the instruction's range is limited. */
BUILTIN float native_sin(float x) { return __builtin_sinf(x); }
BUILTIN float native_cos(float x) { return __builtin_cosf(x); }
BUILTIN float native_divide(float x, float y) { return x * native_recip(y); }
BUILTIN float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }

/* Knowing that the top bits do not matter, LLVM uses the full-speed 24-bit multiplier. */
HELPER int low_24(int x) { return (int)((uint)x << 8) >> 8; }
HELPER uint low_24(uint x) { return x & 0xffffff; }

BUILTIN int mul24(int x, int y) { return (uint)low_24(x) * (uint)low_24(y); }
BUILTIN uint mul24(uint x, uint y) { return low_24(x) * low_24(y); }
BUILTIN int mad24(int x, int y, int z) { return (uint)mul24(x, y) + (uint)z; }
BUILTIN uint mad24(uint x, uint y, uint z) { return mul24(x, y) + z; }
