#include "ir/analysis/evaluate.h"

#include "ir/guard_division.h"

enum {
    MAX_DEPTH = 12,
    MAX_OPERANDS = 3
};

static const char *minimum_or_maximum(LLVMValueRef call)
{
    static const char *const names[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (ir_calls(call, names[i]))
            return names[i];
    return NULL;
}

/* Returns 0 for a value that repeat() cannot build. */
static unsigned operand_count(LLVMValueRef value)
{
    if (minimum_or_maximum(value))
        return 2;
    bool is_arithmetic = LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                         LLVMIsAFreezeInst(value) || LLVMIsASelectInst(value) ||
                         LLVMIsAICmpInst(value) || LLVMIsAGetElementPtrInst(value);
    unsigned count = is_arithmetic ? (unsigned)LLVMGetNumOperands(value) : 0;
    /* The kernel's own floating-point arithmetic may be fused or rearranged, and so differ. */
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return count <= MAX_OPERANDS && (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind)
               ? count
               : 0;
}

static LLVMValueRef repeat(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef *operands)
{
    LLVMOpcode opcode = ir_opcode(value);
    switch (opcode) {
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, operands[0], "");
    case LLVMSelect:
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
    case LLVMCall:
        return ir_binary_intrinsic(builder, minimum_or_maximum(value), operands[0], operands[1]);
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands[0], operands + 1,
                             operand_count(value) - 1, "");
    default:
        break;
    }
    if (LLVMIsACastInst(value))
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(value), "");
    if (ir_is_division(value) && !ir_has_safe_divisor(value))
        return ir_build_safe_division(builder, opcode, operands[0], operands[1]);
    /* A stride counts on a disjoint `or` being a sum, which it need not be in a lane that is off.
     */
    bool is_sum = opcode == LLVMOr && LLVMGetIsDisjoint(value);
    return LLVMBuildBinOp(builder, is_sum ? LLVMAdd : opcode, operands[0], operands[1], "");
}

static LLVMValueRef evaluate(struct ir_evaluator *self, LLVMValueRef value, unsigned depth)
{
    LLVMValueRef result = LLVMIsAConstant(value) ? value : map_get(&self->values, value);
    if (!result && self->substitute)
        result = self->substitute(self, value);
    unsigned count = result || depth == MAX_DEPTH ? 0 : operand_count(value);
    LLVMValueRef operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++) {
        operands[i] = evaluate(self, LLVMGetOperand(value, i), depth + 1);
        if (!operands[i])
            return NULL;
    }
    if (count)
        result = repeat(self->builder, value, operands);
    if (result)
        map_put(&self->values, value, result);
    return result;
}

LLVMValueRef ir_evaluate(struct ir_evaluator *self, LLVMValueRef value)
{
    return evaluate(self, value, 0);
}
