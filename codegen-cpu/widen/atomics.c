/* Combine the lanes of an atomic update before it goes to memory.
 *
 * When all lanes update one address, as in a sum or a queue's counter, one atomic instruction with
 * the lanes' combined operand has the same effect as one for each. The old value that a lane would
 * have seen follows from the operands of the lanes before it.
 */
#include "codegen-cpu/lower/update.h"
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"

/* Lanes move up by `distance`, and `filler` comes in below. */
static LLVMValueRef shift_lanes(const struct widener *self, LLVMValueRef vector,
                                LLVMValueRef filler, unsigned distance)
{
    int indices[CPU_MAX_STEP];
    for (unsigned lane = 0; lane < self->lanes; lane++)
        indices[lane] = (int)(self->lanes + lane - distance);
    return widen_shuffle(self, filler, vector, indices, self->lanes);
}

/* Hillis and Steele's scan: each lane gets its own operand combined with those before it. */
static LLVMValueRef scan(const struct widener *self, const struct cpu_update *update,
                         LLVMValueRef operands, LLVMValueRef identity)
{
    for (unsigned distance = 1; distance < self->lanes; distance *= 2)
        operands = cpu_update_apply(self->builder, update,
                                    shift_lanes(self, operands, identity, distance), operands);
    return operands;
}

bool widen_atomic(struct widener *self, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = self->builder;
    if (!LLVMIsAAtomicRMWInst(atomic) || !ir_is_uniform(self->shapes, ir_address_of(atomic)))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    const struct cpu_update *update = cpu_update_of(operation);
    if (!update)
        return false;
    const struct cpu_update *join =
        operation == LLVMAtomicRMWBinOpSub ? cpu_update_of(LLVMAtomicRMWBinOpAdd) : update;

    LLVMValueRef *results = LLVMGetFirstUse(atomic) ? widen_define(self, atomic)->vectors : NULL;
    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef operands = widen_vector(self, LLVMGetOperand(atomic, 1), 0, part);
        LLVMValueRef identity = cpu_update_neutral(update, LLVMTypeOf(operands));
        operands = LLVMBuildSelect(builder, self->masks[part], operands, identity, "");
        LLVMValueRef running = results ? scan(self, join, operands, identity) : NULL;
        LLVMValueRef all =
            results ? LLVMBuildExtractElement(builder, running,
                                              ir_int(self->build->i32, self->lanes - 1), "")
                    : cpu_update_combine(builder, join, operands);
        LLVMValueRef old = ir_clone_instruction(builder, atomic);
        LLVMSetOperand(old, 0, widen_scalar(self, ir_address_of(atomic)));
        LLVMSetOperand(old, 1, all);
        if (results)
            results[part] = cpu_update_apply(builder, update, ir_splat(builder, old, self->lanes),
                                             shift_lanes(self, running, identity, 1));
    }
    return true;
}
