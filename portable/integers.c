#include "portable/integers.h"

/* Reverses the order of the pieces of `size` bits. */
static LLVMValueRef reverse(LLVMBuilderRef builder, LLVMValueRef value, unsigned size)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    LLVMValueRef result = ir_int(type, 0);
    for (unsigned i = 0; i < bits; i += size) {
        LLVMValueRef piece = LLVMBuildLShr(builder, value, ir_int(type, i), "");
        piece = LLVMBuildAnd(builder, piece, ir_int(type, (1 << size) - 1), "");
        piece = LLVMBuildShl(builder, piece, ir_int(type, bits - size - i), "");
        result = LLVMBuildOr(builder, result, piece, "");
    }
    return result;
}

/* The halves are shifted in two steps, because a shift by the whole width is undefined. */
static LLVMValueRef funnel_shift(LLVMBuilderRef builder, LLVMValueRef call, bool left)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    int64_t bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    LLVMValueRef high = LLVMGetOperand(call, 0), low = LLVMGetOperand(call, 1);
    LLVMValueRef count = LLVMBuildURem(builder, LLVMGetOperand(call, 2), ir_int(type, bits), "");
    LLVMValueRef rest = LLVMBuildSub(builder, ir_int(type, bits - 1), count, "");
    if (left)
        low = LLVMBuildLShr(builder, low, ir_int(type, 1), "");
    else
        high = LLVMBuildShl(builder, high, ir_int(type, 1), "");
    high = LLVMBuildShl(builder, high, left ? count : rest, "");
    return LLVMBuildOr(builder, high, LLVMBuildLShr(builder, low, left ? rest : count, ""), "");
}

static LLVMValueRef trailing_zeros(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef less = LLVMBuildSub(builder, value, ir_int(type, 1), "");
    LLVMValueRef below = LLVMBuildAnd(builder, less, LLVMBuildNot(builder, value, ""), "");
    return ir_intrinsic(builder, "llvm.ctpop", &type, 1, &below, 1);
}

static LLVMValueRef compare_three_ways(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
    LLVMIntPredicate above = ir_calls(call, "llvm.scmp") ? LLVMIntSGT : LLVMIntUGT;
    LLVMValueRef sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = LLVMBuildZExt(builder, LLVMBuildICmp(builder, above, args[i], args[!i], ""),
                                 LLVMTypeOf(call), "");
    return LLVMBuildSub(builder, sides[0], sides[1], "");
}

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, value, ir_int(LLVMTypeOf(value), 0), "");
}

static LLVMValueRef pair(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef result,
                         LLVMValueRef overflows)
{
    LLVMValueRef parts[] = {result, overflows}, whole = LLVMGetPoison(LLVMTypeOf(call));
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAExtractValueInst(user))
            LLVMReplaceAllUsesWith(user, parts[*LLVMGetIndices(user)]);
    }
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        whole = LLVMBuildInsertValue(builder, whole, parts[i], i, "");
    return whole;
}

static LLVMValueRef check_sum(LLVMBuilderRef builder, LLVMValueRef call, LLVMOpcode op)
{
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef result = LLVMBuildBinOp(builder, op, a, b, ""), sum = op == LLVMAdd ? result : a;
    if (ir_calls(call, "llvm.u"))
        return pair(builder, call, result, LLVMBuildICmp(builder, LLVMIntULT, sum, b, ""));
    LLVMValueRef changed = LLVMBuildXor(builder, a, result, "");
    LLVMValueRef both = LLVMBuildAnd(builder, changed, LLVMBuildXor(builder, b, sum, ""), "");
    return pair(builder, call, result, is_negative(builder, both));
}

bool portable_is_checked_product(LLVMValueRef call)
{
    return ir_calls(call, "llvm.smul.with.overflow.") || ir_calls(call, "llvm.umul.with.overflow.");
}

LLVMValueRef portable_check_product(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef high)
{
    LLVMValueRef result =
        LLVMBuildMul(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
    LLVMTypeRef type = LLVMTypeOf(result);
    LLVMValueRef usual = ir_calls(call, "llvm.s")
                             ? LLVMBuildSExt(builder, is_negative(builder, result), type, "")
                             : ir_int(type, 0);
    return pair(builder, call, result, LLVMBuildICmp(builder, LLVMIntNE, high, usual, ""));
}

LLVMValueRef portable_expand_integers(LLVMBuilderRef builder, LLVMValueRef call)
{
    if (ir_calls(call, "llvm.cttz."))
        return trailing_zeros(builder, LLVMGetOperand(call, 0));
    if (ir_calls(call, "llvm.bitreverse."))
        return reverse(builder, LLVMGetOperand(call, 0), 1);
    if (ir_calls(call, "llvm.bswap."))
        return reverse(builder, LLVMGetOperand(call, 0), 8);
    if (ir_calls(call, "llvm.fshl.") || ir_calls(call, "llvm.fshr."))
        return funnel_shift(builder, call, ir_calls(call, "llvm.fshl."));
    if (ir_calls(call, "llvm.scmp.") || ir_calls(call, "llvm.ucmp."))
        return compare_three_ways(builder, call);
    if (ir_calls(call, "llvm.sadd.with.overflow.") || ir_calls(call, "llvm.uadd.with.overflow."))
        return check_sum(builder, call, LLVMAdd);
    if (ir_calls(call, "llvm.ssub.with.overflow.") || ir_calls(call, "llvm.usub.with.overflow."))
        return check_sum(builder, call, LLVMSub);
    return NULL;
}
