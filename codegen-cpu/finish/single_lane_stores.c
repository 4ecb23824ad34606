/* Turn a masked store or scatter whose constant mask has one lane on into a plain store.
 *
 * LLVM 22 leaves the scatter. It does the store itself, wrongly where AVX-512 has folded a
 * truncation into the store: it writes the whole untruncated element, over the bytes that follow.
 */
#include "codegen-cpu/finish/finish.h"

/* Returns -1 unless `mask` is constant with exactly one lane on. */
static int only_lane(const struct cpu_build *build, LLVMValueRef mask)
{
    int found = -1;
    for (unsigned i = 0; LLVMIsAConstant(mask) && i < LLVMGetVectorSize(LLVMTypeOf(mask)); i++) {
        if (LLVMGetAggregateElement(mask, i) != ir_int(build->i1, 1))
            continue;
        if (found >= 0)
            return -1;
        found = (int)i;
    }
    return found;
}

void cpu_lower_single_lane_stores(struct cpu_build *build, const struct cpu_form *form,
                                  LLVMValueRef function)
{
    (void)form;
    LLVMBuilderRef builder = build->builder;
    ir_values all = ir_instructions(build->scratch, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = all.items[i];
        bool scatters = ir_calls(call, "llvm.masked.scatter.");
        int lane = scatters || ir_calls(call, "llvm.masked.store.")
                       ? only_lane(build, LLVMGetOperand(call, 2))
                       : -1;
        if (lane < 0)
            continue;
        ir_position_before(builder, call);
        LLVMValueRef index = ir_int(build->i64, lane);
        LLVMValueRef value = LLVMBuildExtractElement(builder, LLVMGetOperand(call, 0), index, "");
        LLVMValueRef address =
            scatters
                ? LLVMBuildExtractElement(builder, LLVMGetOperand(call, 1), index, "")
                : LLVMBuildGEP2(builder, LLVMTypeOf(value), LLVMGetOperand(call, 1), &index, 1, "");
        LLVMSetAlignment(LLVMBuildStore(builder, value, address), 1);
        LLVMInstructionEraseFromParent(call);
    }
}
