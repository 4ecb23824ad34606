/* What a sub-group does together, where its work-items are the lanes of one pass.
 *
 * Reading another's word is a permutation, a vote is the bits of a mask, and a barrier is nothing.
 */
#include "codegen-cpu/widen/widener.h"

/* A lane outside the pass reads some other, as the result is then unspecified. */
static LLVMValueRef read_part(const struct widener *self, const LLVMValueRef *words,
                              LLVMValueRef lanes)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(lanes);
    int64_t pair = 2 * (int64_t)self->lanes;
    LLVMValueRef places = LLVMBuildAnd(builder, lanes, ir_int(type, pair - 1), "");
    LLVMValueRef low = widen_permute(self, words, places);
    if (self->parts <= 2)
        return low;
    LLVMValueRef is_high =
        LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, lanes, ir_int(type, pair), ""), "");
    return LLVMBuildSelect(builder, is_high, widen_permute(self, words + 2, places), low, "");
}

static void read_lanes(struct widener *self, LLVMValueRef call)
{
    LLVMValueRef words[CPU_MAX_PARTS] = {0};
    for (unsigned part = 0; part < CPU_MAX_PARTS; part++)
        words[part] =
            part < self->parts
                ? LLVMBuildFreeze(self->builder,
                                  widen_vector(self, LLVMGetOperand(call, 0), 0, part), "")
                : words[0];
    for (unsigned part = 0; part < self->parts; part++)
        widen_define(self, call)->vectors[part] =
            read_part(self, words,
                      LLVMBuildFreeze(self->builder,
                                      widen_vector(self, LLVMGetOperand(call, 1), 0, part), ""));
}

static void vote(const struct widener *self, LLVMValueRef call)
{
    LLVMValueRef ayes[CPU_MAX_PARTS] = {0};
    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef holds = widen_vector(self, LLVMGetOperand(call, 0), 0, part);
        ayes[part] =
            widen_and(self, self->masks[part], LLVMBuildIsNotNull(self->builder, holds, ""));
    }
    LLVMBuildStore(self->builder, widen_all_mask_bits(self, ayes),
                   widen_scalar(self, LLVMGetOperand(call, 1)));
}

bool widen_across_lanes(struct widener *self, LLVMValueRef call)
{
    if (ir_calls(call, CPU_LANES_READ))
        read_lanes(self, call);
    else if (ir_calls(call, CPU_LANES_VOTE))
        vote(self, call);
    return ir_calls(call, CPU_LANES);
}
