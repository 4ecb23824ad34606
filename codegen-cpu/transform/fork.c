/* Start a kernel's variants, and their vector forms, as copies of its one-lane form. */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "ir/clone.h"

#include <string.h>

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
    form->name = arena_format(build->arena, "%s.%s", kernel->name, names[kind]);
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
    cpu_fuse_truncations(build, form);
    cpu_settle_fusing(build, form);
    ir_canonicalise(form->item, build->machine);
    cpu_place_local_variables(build, form);
}

/* It has a report of its own, which no one reads. */
static struct cpu_kernel_state *copy_as_general(struct cpu_build *build,
                                                const struct cpu_kernel_state *kernel)
{
    struct cpu_kernel_state *general = ARENA_NEW(build->arena, struct cpu_kernel_state, 1);
    *general = *kernel;
    general->name = arena_format(build->arena, "%s.overlapping", kernel->name);
    general->is_seldom_run = true;
    general->report = ARENA_NEW(build->arena, struct cpu_kernel_report, 1);
    *general->report = *kernel->report;
    general->arguments.items =
        ARENA_NEW(build->arena, struct cpu_argument, kernel->arguments.count);
    memcpy(general->arguments.items, kernel->arguments.items,
           kernel->arguments.count * sizeof(struct cpu_argument));
    for (unsigned kind = 0; kind < CPU_FORM_COUNT; kind++) {
        general->forms[kind].kernel = general;
        general->forms[kind].schedule = &general->schedule.forms[kind];
    }
    general->forms[CPU_BUNDLE].item = NULL;
    struct cpu_form *form = &general->forms[CPU_ONE_LANE];
    form->name = arena_format(build->arena, "%s.one_lane", general->name);
    form->item = ir_clone_function(build->scratch, build->builder, form->item,
                                   arena_format(build->scratch, "%s.item", form->name));
    return general;
}

static void assume_apart(struct cpu_build *build, struct cpu_kernel_state *kernel, uint64_t buffers)
{
    for (; buffers; buffers &= buffers - 1)
        kernel->arguments.items[__builtin_ctzll(buffers)].is_checked_apart = true;
    cpu_mark_scopes_of_buffers(build, &kernel->forms[CPU_ONE_LANE]);
    cpu_simplify_memory(build, &kernel->forms[CPU_ONE_LANE]);
}

/* A general variant comes first, since the other calls it. */
void cpu_fork_variants(struct cpu_build *build)
{
    struct cpu_kernel_state **kernels = build->kernels.items;
    unsigned count = build->kernels.count;
    memset(&build->kernels, 0, sizeof build->kernels);
    for (unsigned i = 0; i < count; i++) {
        uint64_t buffers = cpu_plan_apart(build, kernels[i]);
        if (buffers) {
            struct cpu_kernel_state *general = copy_as_general(build, kernels[i]);
            LIST_PUSH(build->arena, build->kernels, general);
            kernels[i]->general = general;
            assume_apart(build, kernels[i], buffers);
        }
        LIST_PUSH(build->arena, build->kernels, kernels[i]);
        cpu_clear_scratch(build);
    }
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
