/* Keep signalling NaNs from minimum and maximum instructions that would not pass over them.
 *
 * Arm's fminnm gives the other operand for a quiet NaN, but a NaN for a signalling one. LLVM uses
 * it both for llvm.minnum and for `x < 1 ? x : 1`, which fmin, clamp and the saturating conversions
 * are made of.
 *
 *   before:  minnum(x, y)              after:  minnum(canonicalize(x), canonicalize(y))
 *            select (x < 1), x, 1              select freeze(x < 1), x, 1
 *
 * The result of arithmetic is quiet already. Runs after instcombine, which would undo it.
 */
#include "codegen-cpu/finish/finish.h"

static bool may_signal(LLVMValueRef value)
{
    switch (ir_opcode(value)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return false;
    default:
        return !LLVMIsAConstant(value) && !ir_calls(value, "llvm.fma") &&
               !ir_calls(value, "llvm.fmuladd");
    }
}

static bool may_see_nan(LLVMValueRef instruction)
{
    return !(LLVMGetFastMathFlags(instruction) & LLVMFastMathNoNaNs);
}

static void quieten_operands(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    for (unsigned i = 0; i < 2 && may_see_nan(call); i++) {
        LLVMValueRef x = LLVMGetOperand(call, i);
        if (may_signal(x))
            LLVMSetOperand(call, i, ir_intrinsic(builder, "llvm.canonicalize", &type, 1, &x, 1));
    }
}

static void hide_comparison(LLVMBuilderRef builder, LLVMValueRef select)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(select, 0));
    for (unsigned i = 0; test && i < 2 && may_see_nan(test); i++) {
        LLVMValueRef x = LLVMGetOperand(test, i);
        if (may_signal(x) && (x == LLVMGetOperand(select, 1) || x == LLVMGetOperand(select, 2))) {
            LLVMSetOperand(select, 0, LLVMBuildFreeze(builder, test, ""));
            return;
        }
    }
}

void cpu_guard_signalling_nans(struct cpu_build *build)
{
    if (!build->target->system->family->minimum_heeds_signalling_nans)
        return;
    IR_EACH_FUNCTION (function, build->module) {
        ir_values all = ir_instructions(build->scratch, function);
        for (unsigned i = 0; i < all.count; i++) {
            LLVMValueRef instruction = all.items[i];
            ir_position_before(build->builder, instruction);
            if (ir_calls(instruction, "llvm.minnum.") || ir_calls(instruction, "llvm.maxnum."))
                quieten_operands(build->builder, instruction);
            else if (LLVMIsASelectInst(instruction))
                hide_comparison(build->builder, instruction);
        }
    }
}
