/* Treat a private `volatile` integer that is set once as a plain one.
 *
 *   before:  volatile int tid = get_local_id(0);       after:  int tid = get_local_id(0);
 *
 * GPU code writes this to save a register. Nothing else can see the variable, and as it stands it
 * is read lane by lane and makes a gather of every access that it indexes. A float is left alone,
 * since `volatile` there is meant to force a rounding, and so is a counter, which may be a delay.
 */
#include "codegen-cpu/lower/lower.h"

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
