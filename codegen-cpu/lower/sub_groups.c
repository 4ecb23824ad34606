/* Decide what a kernel's sub-groups are: see cpu_sub_group_size() in container/cpu_abi.h.
 *
 * Their size does not depend on the vector width, so it is the same in every region, in the tail
 * and at one lane. They run one after another, so one could wait for the next for ever. In a kernel
 * that might do that, a work-item yields each time that a loop watches memory:
 *
 *   before:  while (!atomic_load(ready));       after:  while (yield(), !atomic_load(ready));
 */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/regions/barriers.h"
#include "container/cpu_abi.h"
#include "ir/analysis/effects.h"
#include "ir/clone.h"
#include "ir/passes.h"

#include <string.h>

/* The proofs that a loop ends need it simplified, which the kernel itself may never be. */
static bool may_wait(struct cpu_build *build, LLVMValueRef item)
{
    LLVMValueRef copy = ir_clone_function(build->scratch, build->builder, item, "");
    ir_run_on_function(copy, "sroa,early-cse,simplifycfg," IR_INSTCOMBINE, build->machine);
    ir_canonicalise(copy, build->machine);
    bool waits =
        cpu_may_wait_within_group(build->scratch, ir_cfg_create(build->scratch, copy), NULL);
    LLVMDeleteFunction(copy);
    return waits;
}

void cpu_lower_sub_groups(struct cpu_build *build, struct cpu_form *form)
{
    struct cpu_kernel_state *kernel = form->kernel;
    ir_values all = ir_instructions(build->scratch, form->item), watches = {0};
    for (unsigned i = 0; i < all.count; i++)
        kernel->has_sub_groups |=
            ir_calls(all.items[i], "_Z") && strstr(ir_callee_name(all.items[i]), "sub_group");
    if (!kernel->has_sub_groups && !kernel->required_sub_group_size)
        return;

    for (unsigned i = 0; i < all.count; i++)
        if (ir_watches(all.items[i]) && cpu_is_in_loop(build->scratch, all.items[i]))
            LIST_PUSH(build->scratch, watches, all.items[i]);
    kernel->may_part = kernel->yields = watches.count && may_wait(build, form->item);
    for (unsigned i = 0; kernel->yields && i < watches.count; i++) {
        ir_position_before(build->builder, watches.items[i]);
        cpu_call_barrier(build, CPU_YIELD);
    }
    kernel->has_sub_groups |= kernel->yields;
    kernel->is_ordered = kernel->has_sub_groups;
}

LLVMValueRef cpu_max_sub_group_size(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                                    const LLVMValueRef *size)
{
    if (kernel->required_sub_group_size)
        return ir_int(build->i64, kernel->required_sub_group_size);
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef most = ir_int(build->i64, CPU_MAX_SUB_GROUP_SIZE), x = size[0];
    LLVMValueRef is_flat = LLVMBuildICmp(
        builder, LLVMIntEQ, LLVMBuildMul(builder, size[1], size[2], ""), ir_int(build->i64, 1), "");
    LLVMValueRef is_whole =
        LLVMBuildOr(builder, is_flat, LLVMBuildICmp(builder, LLVMIntULE, x, most, ""), "");
    LLVMValueRef divisor = LLVMBuildAnd(builder, x, LLVMBuildNeg(builder, x, ""), "");
    return ir_binary_intrinsic(builder, "llvm.umin",
                               LLVMBuildSelect(builder, is_whole, x, divisor, ""), most);
}
