/* Lower the built-in library's primitives (see builtins/link.h) to estimate instructions.
 *
 * A scalar goes through the same instructions as a vector, so that a work-item's result does not
 * depend on the form that ran it.
 */
#include "codegen-cpu/finish/finish.h"

enum {
    SMALLEST_REGISTER = 4, /* floats */
    EXPONENT_UNIT = 1 << 23
};

static LLVMValueRef resize(const struct cpu_build *build, LLVMValueRef vector, unsigned lanes)
{
    unsigned old = LLVMGetVectorSize(LLVMTypeOf(vector));
    LLVMValueRef indices[SMALLEST_REGISTER];
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = ir_int(build->i32, i % old);
    return LLVMBuildShuffleVector(build->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(indices, lanes), "");
}

enum operation {
    RECIPROCAL,
    RSQRT
};

static LLVMValueRef sse_estimate(const struct cpu_build *build, enum operation operation,
                                 LLVMValueRef x)
{
    bool is_short = LLVMGetVectorSize(LLVMTypeOf(x)) == 4;
    const char *name =
        arena_format(build->scratch, is_short ? "llvm.x86.sse.%s.ps" : "llvm.x86.avx.%s.ps.256",
                     operation == RSQRT ? "rsqrt" : "rcp");
    return ir_intrinsic(build->builder, name, NULL, 0, &x, 1);
}

static LLVMValueRef avx512_estimate(const struct cpu_build *build, enum operation operation,
                                    LLVMValueRef x)
{
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(x));
    const char *name = arena_format(build->scratch, "llvm.x86.avx512.%s14.ps.%u",
                                    operation == RSQRT ? "rsqrt" : "rcp", 32 * lanes);
    LLVMValueRef all = ir_int(LLVMIntTypeInContext(build->context, lanes == 16 ? 16 : 8), -1);
    return ir_intrinsic(build->builder, name, NULL, 0,
                        (LLVMValueRef[]){x, LLVMConstNull(LLVMTypeOf(x)), all}, 3);
}

/* Calls an intrinsic whose operands and result all have one type. The second may be NULL. */
static LLVMValueRef apply(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    LLVMTypeRef type = LLVMTypeOf(a);
    return ir_intrinsic(builder, name, &type, 1, (LLVMValueRef[]){a, b}, b ? 2 : 1);
}

static LLVMValueRef neon_estimate(const struct cpu_build *build, enum operation operation,
                                  LLVMValueRef x)
{
    return apply(build->builder,
                 operation == RSQRT ? "llvm.aarch64.neon.frsqrte" : "llvm.aarch64.neon.frecpe", x,
                 NULL);
}

static LLVMValueRef (*const estimators[])(const struct cpu_build *, enum operation,
                                          LLVMValueRef) = {
    [CPU_ESTIMATES_SSE] = sse_estimate,
    [CPU_ESTIMATES_AVX512] = avx512_estimate,
    [CPU_ESTIMATES_NEON] = neon_estimate,
};

static LLVMValueRef estimate(const struct cpu_build *build, enum operation operation,
                             LLVMValueRef x)
{
    LLVMBuilderRef builder = build->builder;
    if (LLVMGetTypeKind(LLVMTypeOf(x)) != LLVMVectorTypeKind)
        return LLVMBuildExtractElement(
            builder, estimate(build, operation, ir_splat(builder, x, SMALLEST_REGISTER)),
            ir_int(build->i32, 0), "");
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(x));
    if (lanes < SMALLEST_REGISTER)
        return resize(build, estimate(build, operation, resize(build, x, SMALLEST_REGISTER)),
                      lanes);
    return estimators[build->target->estimates](build, operation, x);
}

static LLVMValueRef fused(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    LLVMTypeRef type = LLVMTypeOf(a);
    return ir_intrinsic(builder, "llvm.fma", &type, 1, (LLVMValueRef[]){a, b, c}, 3);
}

static LLVMTypeRef integers_for(const struct cpu_build *build, LLVMTypeRef type, unsigned bits)
{
    unsigned count = (unsigned)LLVMSizeOfTypeInBits(build->layout, type) / bits;
    return LLVMVectorType(LLVMIntTypeInContext(build->context, bits), count);
}

/* One Newton step takes 14 bits to within 2 ulp; from 11 bits it falls short.
 *
 * Where x is zero or infinite the estimate is exact, and the error is x86's own NaN, whose sign is
 * set. Halving the error by its exponent turns that into a negative number, which does no harm.
 * The subtraction saturates so that zero stays zero. */
static LLVMValueRef refine_rsqrt(const struct cpu_build *build, LLVMValueRef x)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef type = LLVMTypeOf(x), halves = integers_for(build, type, 16);
    LLVMValueRef y = estimate(build, RSQRT, x);
    LLVMValueRef error = fused(builder, LLVMBuildFMul(builder, x, y, ""), y, ir_real(type, -1));
    LLVMValueRef unit = ir_int(integers_for(build, type, 32), EXPONENT_UNIT);
    LLVMValueRef half =
        apply(builder, "llvm.usub.sat", LLVMBuildBitCast(builder, error, halves, ""),
              LLVMBuildBitCast(builder, unit, halves, ""));
    return fused(builder, LLVMBuildFNeg(builder, y, ""), LLVMBuildBitCast(builder, half, type, ""),
                 y);
}

static LLVMValueRef accurate_rsqrt(const struct cpu_build *build, LLVMValueRef x)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    if (build->target->estimates != CPU_ESTIMATES_AVX512)
        return LLVMBuildFDiv(builder, ir_real(type, 1), apply(builder, "llvm.sqrt", x, NULL), "");
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return refine_rsqrt(build, x);
    LLVMValueRef all = refine_rsqrt(build, ir_splat(builder, x, SMALLEST_REGISTER));
    return LLVMBuildExtractElement(builder, all, ir_int(build->i32, 0), "");
}

/* A step of Newton's method: a factor near 1, which doubles the good bits of `y`. */
static LLVMValueRef improve(LLVMBuilderRef builder, enum operation operation, LLVMValueRef x,
                            LLVMValueRef y)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef terms[] = {x, LLVMBuildFNeg(builder, y, ""), ir_real(type, 2)};
    if (operation == RSQRT) {
        terms[0] = LLVMBuildFMul(builder, x, y, "");
        terms[1] = LLVMBuildFMul(builder, y, ir_real(type, -0.5), "");
        terms[2] = ir_real(type, 1.5);
    }
    /* Where the estimate is zero or infinite it must stay, but the factor is negative or a NaN. */
    LLVMValueRef factor = apply(builder, "llvm.fabs",
                                ir_intrinsic(builder, "llvm.fmuladd", &type, 1, terms, 3), NULL);
    LLVMValueRef is_usual = LLVMBuildFCmp(builder, LLVMRealOLT, factor, ir_real(type, 2), "");
    return LLVMBuildFMul(builder, y,
                         LLVMBuildSelect(builder, is_usual, factor, ir_real(type, 2), ""), "");
}

/* Gives at least 20 good bits, as GPUs do. Programs count on that. */
static LLVMValueRef native(const struct cpu_build *build, enum operation operation, LLVMValueRef x)
{
    if (operation == RSQRT && build->target->estimates == CPU_ESTIMATES_AVX512)
        return accurate_rsqrt(build, x);
    LLVMValueRef y = improve(build->builder, operation, x, estimate(build, operation, x));
    return build->target->estimates == CPU_ESTIMATES_NEON ? improve(build->builder, operation, x, y)
                                                          : y;
}

static void lower_call(struct cpu_build *build, LLVMValueRef call)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    ir_position_before(build->builder, call);
    if (ir_calls(call, "__ioc_rsqrt"))
        ir_replace(call, accurate_rsqrt(build, x));
    else if (ir_calls(call, "__ioc_native_rsqrt"))
        ir_replace(call, native(build, RSQRT, x));
    else if (ir_calls(call, "__ioc_native_recip"))
        ir_replace(call, native(build, RECIPROCAL, x));
    else
        diag_error(build->diag, ir_location(build->scratch, call), "undefined function '%s'",
                   ir_callee_name(call));
}

void cpu_lower_maths(struct cpu_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        if (!LLVMIsDeclaration(function) || !ir_name_starts_with(function, "__ioc_"))
            continue;
        ir_values calls = ir_users(build->scratch, function);
        for (unsigned i = 0; i < calls.count; i++)
            lower_call(build, calls.items[i]);
    }
}
