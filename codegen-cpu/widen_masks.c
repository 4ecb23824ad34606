/* Carry masks between blocks as vectors of 32-bit integers, on targets with no mask registers.
 *
 * LLVM selects instructions a block at a time, and passes an <8 x i1> from one block to the next
 * as <8 x i16>, packing and unpacking it each time. A comparison gives 32-bit lanes, and blends
 * and masked moves take them.
 *
 * Runs last, since instcombine would undo it.
 */
#include "codegen-cpu/build.h"
#include "ir/clone.h"
#include "support/map.h"

struct carrier {
    struct cpu_build *build;
    struct map wide; /* mask to its wide form */
};

static bool is_mask(const struct cpu_build *build, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetElementType(type) == build->i1;
}

static LLVMValueRef wide_form(struct carrier *self, LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef type = ir_like(LLVMTypeOf(mask), self->build->i32);
    LLVMValueRef wide = map_get(&self->wide, mask);
    if (wide)
        return wide;
    if (LLVMIsAInstruction(mask))
        ir_position_before(builder, LLVMIsAPHINode(mask) ? mask : LLVMGetNextInstruction(mask));
    wide = LLVMIsAPHINode(mask) ? LLVMBuildPhi(builder, type, "")
                                : LLVMBuildSExt(builder, mask, type, "");
    map_put(&self->wide, mask, wide);
    return wide;
}

static void carry_operand(struct carrier *self, LLVMValueRef user, unsigned operand)
{
    LLVMValueRef mask = LLVMGetOperand(user, operand);
    if (LLVMIsAPHINode(user)) {
        LLVMValueRef wide = wide_form(self, mask);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(user, operand);
        LLVMAddIncoming(wide_form(self, user), &wide, &from, 1);
    } else if (LLVMIsAPHINode(mask) ||
               (LLVMIsAInstruction(mask) &&
                LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(user))) {
        LLVMValueRef wide = wide_form(self, mask);
        ir_position_before(self->build->builder, user);
        LLVMSetOperand(user, operand,
                       LLVMBuildICmp(self->build->builder, LLVMIntSLT, wide,
                                     LLVMConstNull(LLVMTypeOf(wide)), ""));
    }
}

void cpu_widen_masks(struct cpu_build *build, struct cpu_path *path)
{
    if (build->target->has_mask_registers)
        return;
    struct carrier self = {build, {.arena = build->scratch}};
    ir_values all = ir_instructions(build->scratch, path->entry);
    for (unsigned i = 0; i < all.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(all.items[i]); k++)
            if (is_mask(build, LLVMGetOperand(all.items[i], k)))
                carry_operand(&self, all.items[i], (unsigned)k);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsAPHINode(all.items[i]) && is_mask(build, all.items[i]))
            ir_replace(all.items[i], LLVMGetPoison(LLVMTypeOf(all.items[i])));
}
