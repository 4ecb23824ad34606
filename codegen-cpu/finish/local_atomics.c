/* Make atomics on local and private memory ordinary instructions.
 *
 * One thread runs a whole work-group, so nothing else can touch its local memory, and a locked
 * instruction costs about twenty times as much. Runs after widening, which has already put the
 * lanes in sequence.
 */
#include "codegen-cpu/finish/finish.h"
#include "codegen-cpu/lower/update.h"

static LLVMValueRef load_old(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    ir_position_before(builder, atomic);
    return LLVMBuildLoad2(builder, ir_accessed_type(atomic), ir_address_of(atomic), "");
}

static void lower_update(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    const struct cpu_update *update = cpu_update_of(LLVMGetAtomicRMWBinOp(atomic));
    if (!update && LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpXchg)
        return;
    LLVMValueRef old = load_old(builder, atomic), value = LLVMGetOperand(atomic, 1);
    if (update)
        value = cpu_update_apply(builder, update, old, value);
    LLVMBuildStore(builder, value, ir_address_of(atomic));
    ir_replace(atomic, old);
}

static void lower_swap(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    LLVMValueRef old = load_old(builder, atomic);
    LLVMValueRef matches = LLVMBuildICmp(builder, LLVMIntEQ, old, LLVMGetOperand(atomic, 1), "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, matches, LLVMGetOperand(atomic, 2), old, ""),
                   ir_address_of(atomic));
    LLVMValueRef result =
        LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
    ir_replace(atomic, LLVMBuildInsertValue(builder, result, matches, 1, ""));
}

static void lower(LLVMBuilderRef builder, LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access))
        lower_swap(builder, access);
    else if (LLVMIsAAtomicRMWInst(access))
        lower_update(builder, access);
}

void cpu_lower_local_atomics(struct cpu_build *build, const struct cpu_form *form,
                             LLVMValueRef function)
{
    (void)form;
    ir_values all = ir_instructions(build->scratch, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef address = ir_address_of(all.items[i]);
        unsigned space = address ? LLVMGetPointerAddressSpace(LLVMTypeOf(address)) : IR_GLOBAL;
        if (space == IR_LOCAL || space == IR_PRIVATE)
            lower(build->builder, all.items[i]);
    }
}
