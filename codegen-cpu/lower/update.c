#include "codegen-cpu/lower/update.h"

#include <math.h>

enum identity {
    ZERO,
    ALL_ONES,
    MOST_NEGATIVE,
    MOST_POSITIVE
};

static const struct cpu_update {
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
    const char *reduction;
    const char *intrinsic; /* or NULL, for `opcode` */
    LLVMOpcode opcode;
} updates[] = {
    {LLVMAtomicRMWBinOpAdd, ZERO, "llvm.vector.reduce.add", NULL, LLVMAdd},
    {LLVMAtomicRMWBinOpSub, ZERO, "llvm.vector.reduce.add", NULL, LLVMSub},
    {LLVMAtomicRMWBinOpAnd, ALL_ONES, "llvm.vector.reduce.and", NULL, LLVMAnd},
    {LLVMAtomicRMWBinOpOr, ZERO, "llvm.vector.reduce.or", NULL, LLVMOr},
    {LLVMAtomicRMWBinOpXor, ZERO, "llvm.vector.reduce.xor", NULL, LLVMXor},
    {LLVMAtomicRMWBinOpMax, MOST_NEGATIVE, "llvm.vector.reduce.smax", "llvm.smax", 0},
    {LLVMAtomicRMWBinOpMin, MOST_POSITIVE, "llvm.vector.reduce.smin", "llvm.smin", 0},
    {LLVMAtomicRMWBinOpUMax, ZERO, "llvm.vector.reduce.umax", "llvm.umax", 0},
    {LLVMAtomicRMWBinOpUMin, ALL_ONES, "llvm.vector.reduce.umin", "llvm.umin", 0},
    {LLVMAtomicRMWBinOpFAdd, ZERO, "llvm.vector.reduce.fadd", NULL, LLVMFAdd},
    {LLVMAtomicRMWBinOpFMax, MOST_NEGATIVE, "llvm.vector.reduce.fmax", "llvm.maxnum", 0},
    {LLVMAtomicRMWBinOpFMin, MOST_POSITIVE, "llvm.vector.reduce.fmin", "llvm.minnum", 0},
};

const struct cpu_update *cpu_update_of(LLVMAtomicRMWBinOp operation)
{
    for (unsigned i = 0; i < COUNT_OF(updates); i++)
        if (updates[i].operation == operation)
            return &updates[i];
    return NULL;
}

LLVMValueRef cpu_update_apply(LLVMBuilderRef builder, const struct cpu_update *update,
                              LLVMValueRef old, LLVMValueRef operand)
{
    return update->intrinsic ? ir_binary_intrinsic(builder, update->intrinsic, old, operand)
                             : LLVMBuildBinOp(builder, update->opcode, old, operand, "");
}

LLVMValueRef cpu_update_identity(const struct cpu_update *update, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(ir_scalar_type(type)) != LLVMIntegerTypeKind) {
        const double reals[] = {
            [ZERO] = 0, [MOST_NEGATIVE] = -INFINITY, [MOST_POSITIVE] = INFINITY};
        return ir_real(type, reals[update->identity]);
    }
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(ir_scalar_type(type)) - 1);
    const uint64_t patterns[] = {
        [ZERO] = 0, [ALL_ONES] = UINT64_MAX, [MOST_NEGATIVE] = sign, [MOST_POSITIVE] = sign - 1};
    return ir_int(type, (int64_t)patterns[update->identity]);
}

LLVMValueRef cpu_update_neutral(const struct cpu_update *update, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(ir_scalar_type(type)) == LLVMIntegerTypeKind)
        return cpu_update_identity(update, type);
    return ir_real(type, update->identity == ZERO ? -0.0 : NAN);
}

LLVMValueRef cpu_update_combine(LLVMBuilderRef builder, const struct cpu_update *update,
                                LLVMValueRef operands)
{
    LLVMTypeRef type = LLVMTypeOf(operands);
    if (update->operation != LLVMAtomicRMWBinOpFAdd)
        return ir_intrinsic(builder, update->reduction, &type, 1, &operands, 1);
    LLVMValueRef args[] = {ir_real(ir_scalar_type(type), -0.0), operands};
    LLVMValueRef sum = ir_intrinsic(builder, update->reduction, &type, 1, args, 2);
    LLVMSetFastMathFlags(sum, LLVMFastMathAllowReassoc);
    return sum;
}
