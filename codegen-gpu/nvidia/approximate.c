/* Use the hardware's approximate float division and square root where they are allowed.
 *
 * The correctly rounded forms are subroutines. div.full and sqrt.approx are within 2 ulp and
 * rcp.approx within 1, for every input; OpenCL allows 2.5 ulp for division and 3 for sqrt.
 *
 * Clang says so with `!fpmath`, which the optimiser drops from any instruction that it hoists. So
 * the permission travels as the `afn` flag, and is acted on afterwards.
 */
#include "codegen-gpu/nvidia/passes.h"
#include "ir/mangle.h"

#include <math.h>
#include <string.h>

/* Built-ins whose error bounds have room for approximate division and square roots. */
static const char *const tolerant[] = {
    "acos",          "acosh",       "asin",        "asinh",      "atan",      "atan2",    "atanh",
    "cbrt",          "cosh",        "erfc",        "hypot",      "log",       "log10",    "log1p",
    "log2",          "sinh",        "tanh",        "acospi",     "asinpi",    "atanpi",   "atan2pi",
    "fast_distance", "fast_length", "half_divide", "half_recip", "half_sqrt", "half_tan", "pow",
    "pown",          "powr",        "smoothstep",
};

static bool is_tolerant(struct nvidia_build *build, LLVMValueRef function)
{
    const char *name = ir_unmangled_name(build->arena, ir_name(function));
    if (ir_is_kernel(function))
        return false;
    for (size_t i = 0; i < COUNT_OF(tolerant); i++)
        if (strcmp(name, tolerant[i]) == 0)
            return true;
    return strcmp(name, "sqrt") == 0 && !build->options->correctly_rounded_divide_sqrt;
}

static bool has_approximation(const struct nvidia_build *build, LLVMValueRef instruction)
{
    return (ir_opcode(instruction) == LLVMFDiv || ir_calls(instruction, "llvm.sqrt.")) &&
           ir_scalar_type(LLVMTypeOf(instruction)) == build->f32;
}

void nvidia_mark_approximations(struct nvidia_build *build)
{
    unsigned fpmath = LLVMGetMDKindIDInContext(build->context, "fpmath", strlen("fpmath"));
    IR_EACH_FUNCTION (function, build->module) {
        bool all = is_tolerant(build, function);
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (each, block)
                if (has_approximation(build, each) && (all || LLVMGetMetadata(each, fpmath)))
                    LLVMSetFastMathFlags(each, LLVMGetFastMathFlags(each) | LLVMFastMathApproxFunc);
    }
}

static LLVMValueRef divide(struct nvidia_build *build, LLVMValueRef x, LLVMValueRef y)
{
    LLVMBuilderRef builder = build->builder;
    LLVMBool inexact;
    float inverse = LLVMIsAConstantFP(y) ? (float)(1 / LLVMConstRealGetDouble(y, &inexact)) : 0;
    if (isnormal(inverse))
        return LLVMBuildFMul(builder, x, ir_real(build->f32, inverse), "");
    if (x == ir_real(build->f32, 1)) {
        /* This flag is the only way to an rcp.approx that keeps subnormal numbers. */
        LLVMValueRef reciprocal = LLVMBuildFDiv(builder, x, y, "");
        if (LLVMIsAInstruction(reciprocal))
            LLVMSetFastMathFlags(reciprocal, LLVMFastMathApproxFunc);
        return reciprocal;
    }
    const char *name =
        build->options->denorms_are_zero ? "llvm.nvvm.div.full.ftz" : "llvm.nvvm.div.full";
    return ir_intrinsic(builder, name, NULL, 0, (LLVMValueRef[]){x, y}, 2);
}

static LLVMValueRef element(struct nvidia_build *build, LLVMValueRef value, unsigned lane)
{
    if (LLVMTypeOf(value) == build->f32)
        return value;
    return LLVMBuildExtractElement(build->builder, value, ir_int(build->i32, lane), "");
}

static LLVMValueRef approximate_lane(struct nvidia_build *build, LLVMValueRef instruction,
                                     unsigned lane)
{
    LLVMValueRef x = element(build, LLVMGetOperand(instruction, 0), lane);
    if (ir_opcode(instruction) == LLVMFDiv)
        return divide(build, x, element(build, LLVMGetOperand(instruction, 1), lane));
    const char *name = build->options->denorms_are_zero ? "llvm.nvvm.sqrt.approx.ftz.f"
                                                        : "llvm.nvvm.sqrt.approx.f";
    return ir_intrinsic(build->builder, name, NULL, 0, &x, 1);
}

static void approximate(struct nvidia_build *build, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    ir_position_before(build->builder, instruction);
    if (type == build->f32) {
        ir_replace(instruction, approximate_lane(build, instruction, 0));
        return;
    }
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        result =
            LLVMBuildInsertElement(build->builder, result, approximate_lane(build, instruction, i),
                                   ir_int(build->i32, i), "");
    ir_replace(instruction, result);
}

void nvidia_approximate(struct nvidia_build *build)
{
    /* Left to itself, the code generator divides in a way that fails for huge divisors. */
    if (build->options->unsafe_math)
        return;
    IR_EACH_FUNCTION (function, build->module) {
        ir_values all = ir_instructions(build->arena, function);
        for (unsigned i = 0; i < all.count; i++)
            if (has_approximation(build, all.items[i]) &&
                (LLVMGetFastMathFlags(all.items[i]) & LLVMFastMathApproxFunc))
                approximate(build, all.items[i]);
    }
}
