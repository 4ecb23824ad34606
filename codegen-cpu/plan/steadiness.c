/* Find the kernels whose code the runtime may change between launches, with no change in results.
 */
#include "codegen-cpu/analysis/neighbours.h"
#include "codegen-cpu/plan/plan.h"
#include "ir/analysis/known.h"
#include "ir/metadata.h"

/* The order of a collective's sum, and what fast maths rearranges, differ between forms. So does an
 * unsigned conversion out of range, where it is not one instruction. */
static bool gives_same_bits(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    const struct cpu_form *one_lane = &kernel->forms[CPU_ONE_LANE];
    for (unsigned r = 0; r < one_lane->regions.count; r++) {
        ir_values all = ir_instructions(build->scratch, one_lane->regions.items[r].scalar);
        for (unsigned i = 0; i < all.count; i++)
            if ((LLVMCanValueUseFastMathFlags(all.items[i]) &&
                 LLVMGetFastMathFlags(all.items[i])) ||
                (ir_opcode(all.items[i]) == LLVMFPToUI && !build->target->has_unsigned_convert))
                return false;
    }
    return !kernel->is_ordered;
}

/* Returns what accesses to one variable or argument share: see lower/scopes.c. */
static const void *object_of(LLVMValueRef access)
{
    LLVMValueRef scopes = ir_get_metadata(access, "alias.scope");
    return scopes ? (const void *)scopes : (const void *)ir_context(access);
}

/* Whether work-items might read what others write in the same region. That is a race, but programs
 * have it, and its outcome depends on the form. */
static bool may_race_in_local_memory(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    const struct cpu_form *one_lane = &kernel->forms[CPU_ONE_LANE];
    for (unsigned r = 0; r < one_lane->regions.count; r++) {
        ir_values all = ir_instructions(build->scratch, one_lane->regions.items[r].scalar);
        struct map written = {.arena = build->scratch};
        for (unsigned i = 0; i < all.count; i++)
            if (LLVMIsAStoreInst(all.items[i]) && cpu_reaches_local_memory(all.items[i]))
                map_put(&written, object_of(all.items[i]), ir_address_of(all.items[i]));
        for (unsigned i = 0; i < all.count; i++) {
            if (!LLVMIsALoadInst(all.items[i]) || !cpu_reaches_local_memory(all.items[i]))
                continue;
            LLVMValueRef address = map_get(&written, object_of(all.items[i]));
            if (address && address != ir_address_of(all.items[i]))
                return true;
        }
    }
    return false;
}

bool cpu_may_change_code(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    return gives_same_bits(build, kernel) && !may_race_in_local_memory(build, kernel);
}

/* With constants, LLVM may round the product in a sum that lower/fusing.c left open. */
static bool has_open_product(struct cpu_build *build, LLVMValueRef region)
{
    ir_values all = ir_instructions(build->scratch, region);
    for (unsigned i = 0; i < all.count; i++)
        if (ir_calls(all.items[i], "llvm.fmuladd."))
            return true;
    return false;
}

/* Other code would have its own program-scope variables, and perhaps other sub-groups. */
void cpu_plan_worth_knowing(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    const struct cpu_options *options = build->options;
    const struct cpu_form *form = &kernel->forms[CPU_ONE_LANE];
    if (kernel->is_seldom_run || !options->optimise || options->debug_info ||
        options->check_bounds || options->known || build->variable_size || kernel->has_sub_groups ||
        !cpu_may_change_code(build, kernel))
        return;
    for (unsigned r = 0; r < form->regions.count; r++)
        if (has_open_product(build, form->regions.items[r].scalar))
            return;
    for (unsigned i = 0; i < kernel->arguments.count && i < CPU_MOST_MARKED; i++) {
        for (unsigned r = 0; r < form->regions.count; r++) {
            LLVMValueRef param =
                LLVMGetParam(form->regions.items[r].scalar, CPU_FIRST_ARGUMENT + i);
            kernel->arguments.items[i].is_worth_knowing |=
                LLVMGetTypeKind(LLVMTypeOf(param)) == LLVMIntegerTypeKind && ir_bounds_loop(param);
        }
    }
}
