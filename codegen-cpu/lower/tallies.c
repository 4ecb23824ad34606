/* Find the buffers that a kernel only adds to, as in a histogram, and let each thread have its own.
 *
 *   before:  atomic_inc(&bins[key]);
 *   after:   if (owns_tallies) bins[key]++; else atomic_inc(&bins[key]);
 *
 * Nothing in such a kernel can see a count before the launch ends, so the runtime may add up the
 * threads' copies then. A locked addition takes ten times as long, and more where threads share its
 * cache line.
 */
#include "codegen-cpu/lower/lower.h"
#include "container/cpu_abi.h"
#include "ir/address.h"
#include "ir/clone.h"

static bool only_adds(const struct cpu_build *build, LLVMValueRef user)
{
    if (!LLVMIsAAtomicRMWInst(user) || LLVMGetFirstUse(user) || LLVMTypeOf(user) != build->i32)
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(user);
    return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub;
}

/* Returns none if the buffer has any other use. */
static ir_values find_additions(const struct cpu_build *build, LLVMValueRef buffer)
{
    ir_values pointers = ir_derived_pointers(build->scratch, buffer), additions = {0};
    for (unsigned i = 0; i < pointers.count; i++) {
        IR_EACH_USE (use, pointers.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (only_adds(build, user))
                LIST_PUSH(build->scratch, additions, user);
            else if (!LLVMIsAGetElementPtrInst(user))
                return (ir_values){0};
        }
    }
    return additions;
}

/* finish/local_atomics.c takes the lock off an addition to private memory. */
static void add_plain_twin(struct cpu_build *build, LLVMValueRef item, LLVMValueRef addition)
{
    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, addition);
    struct ir_fork fork =
        ir_fork_before(build->scratch, builder, addition,
                       LLVMBuildIsNotNull(builder, LLVMGetParam(item, CPU_OWNS_TALLIES), ""));
    LLVMPositionBuilderBefore(builder, fork.if_false);
    ir_clone_instruction(builder, addition);
    LLVMPositionBuilderBefore(builder, fork.if_true);
    LLVMValueRef own = LLVMBuildAddrSpaceCast(builder, ir_address_of(addition), build->pointer, "");
    LLVMSetOperand(ir_clone_instruction(builder, addition), 0, own);
    LLVMInstructionEraseFromParent(addition);
}

void cpu_find_tallies(struct cpu_build *build, struct cpu_form *form)
{
    struct cpu_kernel_state *kernel = form->kernel;
    if (kernel->yields)
        return;
    for (unsigned i = 0; i < kernel->arguments.count && i < CPU_MOST_MARKED; i++) {
        LLVMValueRef buffer = LLVMGetParam(form->item, CPU_FIRST_ARGUMENT + i);
        if (LLVMTypeOf(buffer) != LLVMPointerTypeInContext(build->context, IR_GLOBAL))
            continue;
        ir_values additions = find_additions(build, buffer);
        kernel->arguments.items[i].is_tally = additions.count > 0;
        for (unsigned k = 0; k < additions.count; k++)
            add_plain_twin(build, form->item, additions.items[k]);
    }
}
