#include "ir/analysis/known.h"

enum {
    MOST_STEPS = 3 /* from an argument to a loop's test */
};

static bool is_counter(LLVMValueRef value)
{
    while (LLVMIsACastInst(value) ||
           (ir_opcode(value) == LLVMAdd && LLVMIsAConstant(LLVMGetOperand(value, 1))))
        value = LLVMGetOperand(value, 0);
    return LLVMIsAPHINode(value);
}

static bool bounds_loop(LLVMValueRef value, unsigned steps)
{
    IR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAICmpInst(user) &&
            is_counter(LLVMGetOperand(user, LLVMGetOperand(user, 0) == value)))
            return true;
        if (steps &&
            (LLVMIsACastInst(user) || LLVMIsABinaryOperator(user) || ir_is_min_or_max(user)) &&
            bounds_loop(user, steps - 1))
            return true;
    }
    return false;
}

bool ir_bounds_loop(LLVMValueRef value)
{
    return bounds_loop(value, MOST_STEPS);
}
