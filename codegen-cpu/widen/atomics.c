/* Combine the lanes of an atomic update before it goes to memory.
 *
 * When all lanes update one address and ignore the old value, as in a sum or a count, one atomic
 * instruction with the lanes' combined operand has the same effect as one for each.
 */
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"

enum identity {
    ZERO,
    ALL_ONES,
    MOST_NEGATIVE,
    MOST_POSITIVE
};

static const struct reduction {
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
    const char *intrinsic;
} reductions[] = {
    {LLVMAtomicRMWBinOpAdd, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpSub, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpAnd, ALL_ONES, "llvm.vector.reduce.and"},
    {LLVMAtomicRMWBinOpOr, ZERO, "llvm.vector.reduce.or"},
    {LLVMAtomicRMWBinOpXor, ZERO, "llvm.vector.reduce.xor"},
    {LLVMAtomicRMWBinOpMax, MOST_NEGATIVE, "llvm.vector.reduce.smax"},
    {LLVMAtomicRMWBinOpMin, MOST_POSITIVE, "llvm.vector.reduce.smin"},
    {LLVMAtomicRMWBinOpUMax, ZERO, "llvm.vector.reduce.umax"},
    {LLVMAtomicRMWBinOpUMin, ALL_ONES, "llvm.vector.reduce.umin"},
};

static LLVMValueRef identity_of(LLVMTypeRef type, enum identity identity)
{
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(ir_scalar_type(type)) - 1);
    const uint64_t patterns[] = {
        [ZERO] = 0, [ALL_ONES] = UINT64_MAX, [MOST_NEGATIVE] = sign, [MOST_POSITIVE] = sign - 1};
    return ir_int(type, (int64_t)patterns[identity]);
}

bool widen_atomic(struct widener *self, LLVMValueRef atomic)
{
    if (!LLVMIsAAtomicRMWInst(atomic) || LLVMGetFirstUse(atomic) ||
        !cpu_is_uniform(self->shapes, ir_address_of(atomic)))
        return false;
    const struct reduction *reduction = NULL;
    for (unsigned i = 0; i < COUNT_OF(reductions); i++)
        if (reductions[i].operation == LLVMGetAtomicRMWBinOp(atomic))
            reduction = &reductions[i];
    if (!reduction)
        return false;

    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef operands = widen_vector(self, LLVMGetOperand(atomic, 1), 0, part);
        LLVMTypeRef type = LLVMTypeOf(operands);
        operands = LLVMBuildSelect(self->builder, self->masks[part], operands,
                                   identity_of(type, reduction->identity), "");
        LLVMValueRef all =
            ir_intrinsic(self->builder, reduction->intrinsic, &type, 1, &operands, 1);
        LLVMValueRef copy = ir_clone_instruction(self->builder, atomic);
        LLVMSetOperand(copy, 0, widen_scalar(self, ir_address_of(atomic)));
        LLVMSetOperand(copy, 1, all);
    }
    return true;
}
