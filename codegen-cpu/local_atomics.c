/* Make atomics on local memory ordinary instructions.
 *
 * One thread runs a whole work-group, so nothing else can touch its local memory, and a locked
 * instruction costs about twenty times as much. Runs after widening, which has already put the
 * lanes in sequence.
 */
#include "codegen-cpu/build.h"

static const struct update {
    LLVMAtomicRMWBinOp operation;
    LLVMOpcode opcode;
    const char *intrinsic;
} updates[] = {
    {LLVMAtomicRMWBinOpAdd, LLVMAdd, NULL},   {LLVMAtomicRMWBinOpSub, LLVMSub, NULL},
    {LLVMAtomicRMWBinOpAnd, LLVMAnd, NULL},   {LLVMAtomicRMWBinOpOr, LLVMOr, NULL},
    {LLVMAtomicRMWBinOpXor, LLVMXor, NULL},   {LLVMAtomicRMWBinOpMax, 0, "llvm.smax"},
    {LLVMAtomicRMWBinOpMin, 0, "llvm.smin"},  {LLVMAtomicRMWBinOpUMax, 0, "llvm.umax"},
    {LLVMAtomicRMWBinOpUMin, 0, "llvm.umin"}, {LLVMAtomicRMWBinOpXchg, 0, NULL},
};

static LLVMValueRef load_old(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    ir_position_before(builder, atomic);
    return LLVMBuildLoad2(builder, ir_accessed_type(atomic), ir_address_of(atomic), "");
}

static void lower_update(LLVMBuilderRef builder, LLVMValueRef atomic, const struct update *update)
{
    LLVMValueRef old = load_old(builder, atomic), value = LLVMGetOperand(atomic, 1);
    if (update->intrinsic)
        value = ir_binary_intrinsic(builder, update->intrinsic, old, value);
    else if (update->opcode)
        value = LLVMBuildBinOp(builder, update->opcode, old, value, "");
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
    if (LLVMIsAAtomicCmpXchgInst(access)) {
        lower_swap(builder, access);
        return;
    }
    for (unsigned i = 0; LLVMIsAAtomicRMWInst(access) && i < COUNT_OF(updates); i++) {
        if (updates[i].operation == LLVMGetAtomicRMWBinOp(access)) {
            lower_update(builder, access, &updates[i]);
            return;
        }
    }
}

void cpu_lower_local_atomics(struct cpu_build *build, const struct cpu_path *path,
                             LLVMValueRef function)
{
    (void)path;
    ir_values all = ir_instructions(build->scratch, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef address = ir_address_of(all.items[i]);
        if (address && LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_LOCAL)
            lower(build->builder, all.items[i]);
    }
}
