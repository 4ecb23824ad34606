/* Give each kernel a vector path beside its one-lane path, or take it away again. */
#include "codegen-cpu/build.h"
#include "ir/analysis/effects.h"
#include "ir/clone.h"
#include "ir/sites.h"

void cpu_keep_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel, const char *why,
                       LLVMValueRef cause)
{
    kernel->report->width = 1;
    kernel->report->why_not = why;
    kernel->report->where = ir_location(build->arena, cause);
    if (!kernel->report->where.file && kernel->subprogram)
        kernel->report->where = ir_subprogram_location(build->arena, kernel->subprogram);
    kernel->vector.vectorised = kernel->columns.vectorised = kernel->bundle.vectorised = false;
}

/* Groups along x can run as one if the kernel cannot tell where one ends. */
static bool can_fuse_groups(struct cpu_build *build, LLVMValueRef item)
{
    if (cpu_reads(item, CPU_LOCAL_ID) || cpu_reads(item, CPU_GROUP_ID))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(item); i++) {
        LLVMValueRef param = LLVMGetParam(item, i);
        if (LLVMTypeOf(param) == LLVMPointerTypeInContext(build->context, IR_LOCAL) &&
            LLVMGetFirstUse(param))
            return false;
    }
    IR_EACH_BLOCK (block, item)
        IR_EACH_INSTRUCTION (instruction, block)
            if (ir_calls(instruction, CPU_BARRIER))
                return false;
    return true;
}

/* Short groups of a kernel with a required size run at one lane. */
static void assume_required_size(struct cpu_build *build, struct cpu_path *path)
{
    bool changed = false;
    for (unsigned d = 0; d < 3 && path->kernel->required_size[d]; d++) {
        LLVMValueRef size = LLVMGetParam(path->item, CPU_LOCAL_SIZE + d);
        changed |= LLVMGetFirstUse(size) != NULL;
        LLVMReplaceAllUsesWith(size, ir_int(build->i64, path->kernel->required_size[d]));
    }
    if (changed)
        cpu_simplify(build, path);
}

void cpu_fork_path(struct cpu_build *build, struct cpu_kernel_state *kernel, struct cpu_path *path,
                   const char *kind)
{
    const char *name = arena_format(build->arena, "%s.%s", kernel->report->name, kind);
    *path = (struct cpu_path){
        .kernel = kernel,
        .vectorised = true,
        .name = name,
        .item = ir_clone_function(build->scratch, build->builder, kernel->one_lane.item,
                                  arena_format(build->scratch, "%s.item", name)),
        .buffer_limit = UINT64_MAX,
    };
    assume_required_size(build, path);
}

/* A kernel that shares local memory along y alone is usually given groups of (1, N). */
static bool works_on_columns(const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->one_lane.item;
    return !kernel->fuses_groups && !kernel->is_ordered && kernel->required_size[0] <= 2 &&
           cpu_reads(item, CPU_LOCAL_ID + 1) && !cpu_reads(item, CPU_LOCAL_ID);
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

/* Returns NULL if they allow it. */
static const char *why_options_forbid(const struct cpu_options *options)
{
    if (!options->optimise)
        return "optimisation is turned off";
    if (options->check_bounds)
        return "it checks bounds";
    return !options->vectorise || options->lanes == 1 ? "the vectoriser is turned off" : NULL;
}

bool cpu_vectorises(const struct cpu_options *options)
{
    return !why_options_forbid(options);
}

bool cpu_is_tiled(const struct cpu_kernel_state *kernel)
{
    return !kernel->is_ordered && cpu_reads(kernel->one_lane.item, CPU_LOCAL_ID) &&
           cpu_reads(kernel->one_lane.item, CPU_LOCAL_ID + 1);
}

void cpu_fork_paths(struct cpu_build *build)
{
    for (unsigned i = 0; i < build->kernels.count; i++) {
        struct cpu_kernel_state *kernel = build->kernels.items[i];
        kernel->fuses_groups = !kernel->is_ordered && can_fuse_groups(build, kernel->one_lane.item);
        kernel->is_tiled = cpu_is_tiled(kernel);
        kernel->synchronises = ir_function_synchronises(kernel->one_lane.item);
        if (!cpu_vectorises(build->options)) {
            cpu_keep_one_lane(build, kernel, why_options_forbid(build->options), NULL);
            continue;
        }
        cpu_fork_path(build, kernel, &kernel->vector, "vector");
        unsigned best = cpu_best_dimension(build, kernel);
        kernel->prefers_columns = best != 0;
        kernel->bundle.vectorised &= !kernel->prefers_columns;
        if (kernel->prefers_columns || works_on_columns(kernel)) {
            cpu_fork_path(build, kernel, &kernel->columns, "columns");
            kernel->column_dimension = best ? best : 1;
            exchange_with_x(build, kernel->columns.item, kernel->column_dimension);
        }
    }
}
