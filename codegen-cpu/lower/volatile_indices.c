/* Treat a private `volatile` integer as a plain one.
 *
 * Nothing else can see it, and as it stands it is accessed lane by lane, and makes a gather of
 * every access that it indexes. A float is left alone, since `volatile` there is meant to force a
 * rounding.
 *
 * One that is set once, as GPU code does to save a register, is relaxed at once. A counter may be a
 * delay, so it is relaxed only in the vector forms, once the optimiser can no longer remove its
 * loop.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/passes.h"

static bool is_set_once_and_read(LLVMValueRef variable)
{
    unsigned stores = 0;
    IR_EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable)
            stores++;
        else if (!LLVMIsALoadInst(user) && !ir_is_hint(user))
            return false;
    }
    return stores == 1;
}

void cpu_relax_volatile_counters(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item);
    bool changed = false;
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef access = all.items[i], address = ir_address_of(access);
        if (!address || !LLVMGetVolatile(access) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_PRIVATE)
            continue;
        LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(ir_accessed_type(access)));
        if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind) {
            LLVMSetVolatile(access, false);
            changed = true;
        }
    }
    if (changed)
        ir_run_on_function(form->item, "sroa", build->machine);
}

void cpu_relax_volatile_indices(struct cpu_build *build, struct cpu_form *form)
{
    if (!build->options->optimise)
        return;
    IR_EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(form->item)) {
        if (!LLVMIsAAllocaInst(variable) ||
            LLVMGetTypeKind(LLVMGetAllocatedType(variable)) != LLVMIntegerTypeKind ||
            !is_set_once_and_read(variable))
            continue;
        IR_EACH_USE (use, variable)
            if (ir_address_of(LLVMGetUser(use)))
                LLVMSetVolatile(LLVMGetUser(use), false);
    }
}
