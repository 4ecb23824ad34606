/* Keep masks as vectors of 32-bit integers, on targets with no mask registers.
 *
 * LLVM holds an <8 x i1> as <8 x i16> when it passes between blocks or through more than a little
 * logic, packing and unpacking it each time. A comparison gives 32-bit lanes, and blends and
 * masked moves take them, so all logic on masks is redone at that width.
 *
 * Runs last, since instcombine would undo it.
 */
#include "codegen-cpu/finish/finish.h"
#include "ir/passes.h"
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

static bool is_logic(const struct cpu_build *build, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return is_mask(build, value) &&
           (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
            opcode == LLVMFreeze || opcode == LLVMPHI || opcode == LLVMShuffleVector ||
            opcode == LLVMInsertElement);
}

static LLVMValueRef wide_form(struct carrier *self, LLVMValueRef mask);

/* Lanes are frozen on the way in, so a select can be plain logic. */
static LLVMValueRef select_lanes(LLVMBuilderRef builder, LLVMValueRef *operands)
{
    if (LLVMIsNull(operands[2]))
        return LLVMBuildAnd(builder, operands[0], operands[1], "");
    if (operands[1] == LLVMConstAllOnes(LLVMTypeOf(operands[1])))
        return LLVMBuildOr(builder, operands[0], operands[2], "");
    LLVMValueRef differences = LLVMBuildXor(builder, operands[1], operands[2], "");
    return LLVMBuildXor(builder, LLVMBuildAnd(builder, operands[0], differences, ""), operands[2],
                        "");
}

static LLVMValueRef redo_logic(struct carrier *self, LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef operands[3] = {0};
    for (int i = 0; i < LLVMGetNumOperands(mask); i++) {
        operands[i] = LLVMGetOperand(mask, i);
        if (is_mask(self->build, operands[i]))
            operands[i] = wide_form(self, operands[i]);
    }
    ir_position_before(builder, mask);
    switch (ir_opcode(mask)) {
    case LLVMFreeze:
        return operands[0];
    case LLVMSelect:
        if (LLVMTypeOf(operands[0]) != self->build->i1)
            return select_lanes(builder, operands);
        return LLVMBuildSelect(builder, LLVMBuildFreeze(builder, operands[0], ""), operands[1],
                               operands[2], "");
    case LLVMInsertElement:
        operands[1] = LLVMBuildSExt(builder, LLVMBuildFreeze(builder, operands[1], ""), i32, "");
        return LLVMBuildInsertElement(builder, operands[0], operands[1], operands[2], "");
    case LLVMShuffleVector: {
        unsigned count = LLVMGetNumMaskElements(mask);
        LLVMValueRef *indices = ARENA_NEW(self->build->scratch, LLVMValueRef, count);
        for (unsigned i = 0; i < count; i++)
            indices[i] = ir_int(i32, LLVMGetMaskValue(mask, i) < 0 ? 0 : LLVMGetMaskValue(mask, i));
        return LLVMBuildShuffleVector(builder, operands[0], operands[1],
                                      LLVMConstVector(indices, count), "");
    }
    default:
        return LLVMBuildBinOp(builder, ir_opcode(mask), operands[0], operands[1], "");
    }
}

static LLVMValueRef wide_constant(const struct cpu_build *build, LLVMValueRef mask)
{
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(mask));
    LLVMValueRef *lanes = ARENA_NEW(build->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] =
            ir_int(build->i32, LLVMGetAggregateElement(mask, i) == ir_int(build->i1, 1) ? -1 : 0);
    return LLVMConstVector(lanes, count);
}

static LLVMValueRef wide_form(struct carrier *self, LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMTypeRef type = ir_like(LLVMTypeOf(mask), self->build->i32);
    LLVMValueRef wide = map_get(&self->wide, mask);
    if (wide)
        return wide;
    if (!LLVMIsAInstruction(mask)) {
        wide = wide_constant(self->build, mask);
    } else if (LLVMIsAPHINode(mask)) {
        ir_position_before(builder, mask);
        wide = LLVMBuildPhi(builder, type, "");
    } else if (is_logic(self->build, mask)) {
        wide = redo_logic(self, mask);
    } else {
        ir_position_before(builder, LLVMGetNextInstruction(mask));
        wide = LLVMBuildFreeze(builder, LLVMBuildSExt(builder, mask, type, ""), "");
    }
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
        return;
    }
    if (is_logic(self->build, user) || !LLVMIsAInstruction(mask) ||
        (!is_logic(self->build, mask) &&
         LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user)))
        return;
    LLVMValueRef wide = wide_form(self, mask);
    ir_position_before(self->build->builder, user);
    LLVMSetOperand(
        user, operand,
        LLVMBuildICmp(self->build->builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), ""));
}

void cpu_widen_masks(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function)
{
    (void)form;
    if (build->target->has_mask_registers)
        return;
    struct carrier self = {build, {.arena = build->scratch}};
    ir_values all = ir_instructions(build->scratch, function);
    for (unsigned i = 0; i < all.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(all.items[i]); k++)
            if (is_mask(build, LLVMGetOperand(all.items[i], k)))
                carry_operand(&self, all.items[i], (unsigned)k);
    ir_run_on_function(function, "adce", build->machine);
}
