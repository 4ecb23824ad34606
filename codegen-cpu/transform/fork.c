/* Start a kernel's vector forms as copies of its one-lane form. */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "ir/clone.h"

/* Short groups of a kernel with a required size run at one lane. */
static void assume_required_size(struct cpu_build *build, struct cpu_form *form)
{
    bool changed = false;
    for (unsigned d = 0; d < 3 && form->kernel->required_size[d]; d++) {
        LLVMValueRef size = LLVMGetParam(form->item, CPU_LOCAL_SIZE + d);
        changed |= LLVMGetFirstUse(size) != NULL;
        LLVMReplaceAllUsesWith(size, ir_int(build->i64, form->kernel->required_size[d]));
    }
    if (changed)
        cpu_simplify(build, form);
}

static struct cpu_form *fork(struct cpu_build *build, struct cpu_kernel_state *kernel,
                             enum cpu_form_kind kind)
{
    static const char *const names[] = {
        [CPU_COLUMNS] = "columns", [CPU_ROWS] = "vector", [CPU_BUNDLE] = "bundle"};
    struct cpu_form *form = &kernel->forms[kind];
    form->name = arena_format(build->arena, "%s.%s", kernel->report->name, names[kind]);
    form->item = ir_clone_function(build->scratch, build->builder, kernel->forms[CPU_ONE_LANE].item,
                                   arena_format(build->scratch, "%s.item", form->name));
    assume_required_size(build, form);
    return form;
}

/* Optimising comes before placing the variables here, since it would blur which is which. */
void cpu_fork_bundle(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    if (!cpu_might_bundle(build, kernel))
        return;
    struct cpu_form *form = fork(build, kernel, CPU_BUNDLE);
    cpu_simplify(build, form);
    cpu_fuse_reciprocal_roots(build, form);
    ir_canonicalise(form->item, build->machine);
    cpu_place_local_variables(build, form);
}

static void exchange_with_x(struct cpu_build *build, LLVMValueRef item, unsigned dimension)
{
    ir_values all = ir_instructions(build->scratch, item);
    for (unsigned param = 0; cpu_param_facts(param).has_dimensions; param += 3) {
        LLVMValueRef x = LLVMGetParam(item, param), other = LLVMGetParam(item, param + dimension);
        for (unsigned i = 0; i < all.count; i++) {
            for (int k = 0; k < LLVMGetNumOperands(all.items[i]); k++) {
                LLVMValueRef operand = LLVMGetOperand(all.items[i], k);
                if (operand == x || operand == other)
                    LLVMSetOperand(all.items[i], k, operand == x ? other : x);
            }
        }
    }
}

void cpu_fork_forms(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    const struct cpu_schedule *schedule = &kernel->schedule;
    struct cpu_form *bundle = &kernel->forms[CPU_BUNDLE];
    if (schedule->forms[CPU_ROWS].is_used)
        fork(build, kernel, CPU_ROWS);
    if (schedule->forms[CPU_COLUMNS].is_used)
        exchange_with_x(build, fork(build, kernel, CPU_COLUMNS)->item, schedule->column_dimension);
    if (bundle->schedule->is_used)
        cpu_jam_groups(build, bundle);
    else if (bundle->item)
        LLVMDeleteFunction(bundle->item);
}
