/* Make integer division unable to trap.
 *
 * OpenCL C gives a division by zero an unspecified value; for LLVM it is undefined, and x86
 * faults. The same goes for the most negative number divided by -1. Both get a divisor of 1.
 *
 * The test looks at the divisor alone, so that it is as uniform as the divisor is: a signed
 * division by -1 becomes a division by 1 and a negation.
 *
 * Runs before the optimiser, which would otherwise assume that the divisor is not zero.
 */
#include "ir/guard_division.h"

#include "ir/unspecified.h"

bool ir_is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem;
}

static bool is_signed(LLVMOpcode opcode)
{
    return opcode == LLVMSDiv || opcode == LLVMSRem;
}

bool ir_has_safe_divisor(LLVMValueRef division)
{
    int64_t divisor;
    return ir_constant_int(LLVMGetOperand(division, 1), &divisor) && divisor != 0 &&
           (divisor != -1 || !is_signed(ir_opcode(division)));
}

LLVMValueRef ir_build_safe_division(LLVMBuilderRef builder, LLVMOpcode opcode,
                                    LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    divisor = LLVMBuildFreeze(builder, divisor, "");
    LLVMValueRef unsafe = LLVMBuildICmp(builder, LLVMIntEQ, divisor, ir_int(type, 0), "");
    LLVMValueRef minus_one = NULL;
    if (is_signed(opcode)) {
        minus_one = LLVMBuildICmp(builder, LLVMIntEQ, divisor, ir_int(type, -1), "");
        unsafe = LLVMBuildOr(builder, unsafe, minus_one, "");
    }
    divisor = LLVMBuildSelect(builder, unsafe, ir_int(type, 1), divisor, "");
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, dividend, divisor, "");
    if (opcode != LLVMSDiv)
        return result;
    /* The result is negated, not the dividend, so that `a / b` and `a % b` stay one division. */
    return LLVMBuildSelect(builder, minus_one, LLVMBuildNeg(builder, result, ""), result, "");
}

static void guard(LLVMBuilderRef builder, LLVMValueRef division)
{
    ir_position_before(builder, division);
    ir_replace(division,
               ir_build_safe_division(builder, ir_opcode(division), LLVMGetOperand(division, 0),
                                      LLVMGetOperand(division, 1)));
}

void ir_guard_division(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function)
{
    static const char done[] = "ioc-guarded";
    if (LLVMIsDeclaration(function) ||
        LLVMGetStringAttributeAtIndex(function, IR_FUNCTION, done, sizeof done - 1))
        return;
    LLVMAddTargetDependentFunctionAttr(function, done, "");
    ir_pin_unspecified(arena, builder, function);
    ir_values all = ir_instructions(arena, function);
    for (unsigned i = 0; i < all.count; i++)
        if (ir_is_division(all.items[i]) && !ir_has_safe_divisor(all.items[i]))
            guard(builder, all.items[i]);
}
