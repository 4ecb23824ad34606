/* Decide what a kernel's sub-groups are: see cpu_sub_group_size() in container/cpu_abi.h.
 *
 * Their size does not depend on the vector width, so it is the same in every region, in the tail
 * and at one lane. They run one after another, so one could wait for the next for ever. A kernel
 * that might do that has just one: the whole work-group.
 */
#include "codegen-cpu/barriers.h"
#include "container/cpu_abi.h"

#include <string.h>

static bool may_wait(struct arena *arena, LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    return address && !ir_is_plain_access(instruction) && LLVMGetFirstUse(instruction) &&
           cpu_is_in_loop(arena, instruction);
}

void cpu_plan_sub_groups(struct cpu_build *build, struct cpu_path *path)
{
    ir_values all = ir_instructions(build->scratch, path->item);
    bool *divided = &path->kernel->has_sub_groups;
    for (unsigned i = 0; i < all.count; i++)
        *divided |=
            ir_calls(all.items[i], "_Z") && strstr(ir_callee_name(all.items[i]), "sub_group");
    for (unsigned i = 0; *divided && i < all.count; i++)
        *divided = !may_wait(build->scratch, all.items[i]);
    path->kernel->is_ordered = *divided;
}

LLVMValueRef cpu_max_sub_group_size(struct cpu_build *build, const LLVMValueRef *size)
{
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
