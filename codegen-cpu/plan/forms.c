/* Choose a kernel's forms: whether groups are fused, and the axis and number of the lanes.
 *
 * With `row = get_global_id(0)` and `column = get_global_id(1)`, every access of a row-major matrix
 * is a gather along x, and contiguous or uniform along y. Such a kernel gets a form on columns.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/regions/barriers.h"
#include "container/cpu_abi.h"
#include "ir/clone.h"

enum {
    LEAST_GAIN = 2,
    SHORT_ROW = 8
};

enum cpu_refusal cpu_refusal_by_options(const struct cpu_options *options)
{
    if (!options->optimise)
        return CPU_REFUSED_UNOPTIMISED;
    if (options->check_bounds)
        return CPU_REFUSED_CHECKS_BOUNDS;
    return !options->vectorise || options->lanes == 1 ? CPU_REFUSED_TURNED_OFF : CPU_NOT_REFUSED;
}

LLVMValueRef cpu_copy_to_study(struct cpu_build *build, LLVMValueRef item)
{
    LLVMValueRef copy = ir_clone_function(build->scratch, build->builder, item, "");
    ir_canonicalise(copy, build->machine);
    return copy;
}

void cpu_drop_copy(struct cpu_build *build, LLVMValueRef copy)
{
    ir_forget(&build->facts, copy);
    LLVMDeleteFunction(copy);
}

/* A test for one place in the group says nothing of its shape. */
static bool counts_with(LLVMValueRef id)
{
    IR_EACH_USE (use, id) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsACastInst(user) || ir_opcode(user) == LLVMOr;
        if (passes_on ? counts_with(user)
                      : !LLVMIsAICmpInst(user) || LLVMGetICmpPredicate(user) > LLVMIntNE)
            return true;
    }
    return false;
}

bool cpu_is_tiled(const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    return !kernel->is_ordered && cpu_reads(item, CPU_LOCAL_ID) &&
           counts_with(LLVMGetParam(item, CPU_LOCAL_ID + 1));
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

/* For a kernel that fuses its groups. */
static bool takes_any_groups(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    static const unsigned of_groups[] = {CPU_LOCAL_ID, CPU_GROUP_ID, CPU_LOCAL_SIZE,
                                         CPU_GROUP_COUNT, CPU_ENQUEUED_SIZE};
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    for (unsigned i = 0; i < 3 * COUNT_OF(of_groups); i++)
        if (cpu_reads(item, of_groups[i / 3] + i % 3))
            return false;
    if (kernel->required_size[0] || kernel->has_sub_groups || kernel->synchronises)
        return false;
    struct map seen = {.arena = build->scratch};
    IR_EACH_BLOCK (block, item) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        map_put(&seen, block, block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            if (map_get(&seen, LLVMGetSuccessor(end, i)) && cpu_is_in_loop(build->scratch, end))
                return true;
    }
    return false;
}

static uint64_t cost_along(struct cpu_build *build, LLVMValueRef function, enum ir_axis axis)
{
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, function, axis);
    const struct cpu_costs *costs = build->target->costs;
    uint64_t total = 0;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        uint64_t weight = cpu_weight_of(block);
        IR_EACH_INSTRUCTION (instruction, block->ref) {
            bool gathers = ir_is_plain_access(instruction) && !cpu_is_dense(shapes, instruction);
            if (!ir_calls(instruction, CPU_BARRIER))
                total +=
                    weight * (gathers ? costs->gather : cpu_cost_of(costs, shapes, instruction));
        }
    }
    return total;
}

/* Groups that run as one along x must be able to do so along each dimension up to this one. A
 * kernel that reads its local id along x alone is usually given groups of one row. */
static bool can_turn(const struct cpu_build *build, const struct cpu_kernel_state *kernel,
                     unsigned dimension)
{
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    for (unsigned d = 1; kernel->schedule.fuses_groups && d <= dimension; d++)
        if (cpu_reads(item, CPU_LOCAL_ID + d) || cpu_reads(item, CPU_GROUP_ID + d))
            return false;
    return !kernel->is_ordered &&
           (counts_with(LLVMGetParam(item, CPU_LOCAL_ID + dimension)) ||
            (cpu_reads(item, CPU_GLOBAL_ID + dimension) &&
             !(cpu_reads(item, CPU_LOCAL_ID) && !build->wishes.axis))) &&
           (kernel->schedule.fuses_groups || kernel->required_size[dimension] != 1);
}

static unsigned best_dimension(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    unsigned wish = build->wishes.axis;
    if (wish || (!can_turn(build, kernel, 1) && !can_turn(build, kernel, 2)))
        return wish > 1 && can_turn(build, kernel, wish - 1) ? wish - 1 : 0;
    LLVMValueRef copy = cpu_copy_to_study(build, kernel->forms[CPU_ONE_LANE].item);
    uint64_t to_beat = cost_along(build, copy, IR_ALONG_X) / LEAST_GAIN;
    unsigned best = 0;
    for (unsigned d = 1; d < 3; d++) {
        uint64_t cost =
            can_turn(build, kernel, d) ? cost_along(build, copy, IR_ALONG_X + d) : to_beat;
        if (cost < to_beat) {
            to_beat = cost;
            best = d;
        }
    }
    cpu_drop_copy(build, copy);
    return best;
}

/* A kernel that shares local memory along y alone is usually given groups of (1, N). */
static bool works_on_columns(const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    return !kernel->schedule.fuses_groups && !kernel->is_ordered && kernel->required_size[0] <= 2 &&
           cpu_reads(item, CPU_LOCAL_ID + 1) && !cpu_reads(item, CPU_LOCAL_ID);
}

/* A vector of doubles takes two registers. Where they run short, or lanes go to memory one by one,
 * half as many lanes do as well, in half the code, and waste less on short rows. */
static bool is_heavy_in_doubles(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    int balance = 0;
    IR_EACH_BLOCK (block, item) {
        IR_EACH_INSTRUCTION (instruction, block) {
            LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction)));
            balance += (kind == LLVMDoubleTypeKind) - 4 * (kind == LLVMFloatTypeKind);
        }
    }
    if (balance <= 0)
        return false;
    LLVMValueRef copy = cpu_copy_to_study(build, item);
    struct cpu_estimate estimate =
        cpu_estimate_region(build->target->costs, ir_shapes_of(&build->facts, copy, IR_ALONG_X));
    cpu_drop_copy(build, copy);
    return estimate.pressure > 2 * build->target->registers ||
           2 * estimate.scattered > estimate.work;
}

/* Fewer than a register has, if the rows would never fill one. */
unsigned cpu_lanes_for(const struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    unsigned lanes = build->target->lanes, wish = build->wishes.step;
    if (!wish && kernel->has_sub_groups)
        wish = kernel->required_sub_group_size;
    if (wish)
        return wish < lanes ? wish : lanes;
    if (kernel->schedule.fuses_groups || kernel->schedule.forms[CPU_COLUMNS].is_used ||
        lanes <= SHORT_ROW)
        return lanes;
    if (kernel->required_size[0])
        return kernel->required_size[0] <= SHORT_ROW ? SHORT_ROW : lanes;
    /* Work-items have an element each in a tile, which may also have a border. */
    bool has_small_tiles =
        kernel->is_tiled && kernel->longest_side >= SHORT_ROW / 2 && kernel->longest_side < lanes;
    return has_small_tiles ? SHORT_ROW : lanes;
}

unsigned cpu_largest_sub_group(const struct cpu_kernel_state *kernel)
{
    if (!kernel->has_sub_groups)
        return 0;
    if (kernel->required_sub_group_size)
        return kernel->required_sub_group_size;
    const unsigned *size = kernel->required_size;
    uint64_t needed = cpu_sub_group_size((uint64_t[]){size[0], size[1], size[2]});
    unsigned largest = CPU_MAX_SUB_GROUP_SIZE;
    while (needed && largest / 2 >= needed && largest > kernel->schedule.lanes)
        largest /= 2;
    return largest;
}

/* A pass stays within a row. A launch whose sub-groups do not is left to the one-lane form. */
static bool can_hold_sub_groups(const struct cpu_build *build,
                                const struct cpu_kernel_state *kernel)
{
    const unsigned *size = kernel->required_size;
    unsigned largest = cpu_largest_sub_group(kernel);
    if (!largest)
        return false;
    bool spans_rows = kernel->required_sub_group_size && size[1] * size[2] > 1 && size[0] % largest;
    return largest <= CPU_MAX_PARTS * kernel->schedule.lanes && !spans_rows && !kernel->yields &&
           !build->wishes.step;
}

static LLVMValueRef find_scalar_call(LLVMValueRef item)
{
    IR_EACH_BLOCK (block, item)
        IR_EACH_INSTRUCTION (instruction, block)
            if (cpu_kept_callee(instruction) && ir_runs_per_lane(instruction))
                return instruction;
    return NULL;
}

void cpu_plan_forms(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    struct cpu_schedule *schedule = &kernel->schedule;
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    kernel->is_tiled = cpu_is_tiled(kernel);
    kernel->synchronises = ir_function_synchronises(item);
    /* The debugger shows the local and group ids even if the kernel does not read them. */
    schedule->fuses_groups =
        !kernel->is_ordered && !cpu_is_debuggable(build->options) && can_fuse_groups(build, item);
    schedule->takes_any_groups = schedule->fuses_groups && takes_any_groups(build, kernel);
    if (cpu_refusal_by_options(build->options)) {
        cpu_refuse(build, kernel, cpu_refusal_by_options(build->options), NULL);
        return;
    }

    LLVMValueRef call = find_scalar_call(item);
    if (call) {
        cpu_refuse(build, kernel, CPU_REFUSED_CALLS, call);
        return;
    }

    unsigned best = best_dimension(build, kernel);
    schedule->prefers_columns = best != 0;
    schedule->column_dimension = best ? best : 1;
    schedule->forms[CPU_ROWS].is_used = true;
    schedule->forms[CPU_COLUMNS].is_used = best || works_on_columns(kernel);
    schedule->lanes = cpu_lanes_for(build, kernel);
    if (schedule->lanes == build->target->lanes && schedule->lanes > 4 && !build->wishes.step &&
        !kernel->required_sub_group_size && !kernel->has_sub_groups && !best &&
        is_heavy_in_doubles(build, kernel))
        schedule->lanes /= 2;
    schedule->forms[CPU_ROWS].holds_sub_groups = can_hold_sub_groups(build, kernel);
    /* Rows of one or two work-items would run with nearly every lane off. */
    if (!build->wishes.step || schedule->forms[CPU_COLUMNS].is_used)
        schedule->shortest_row = schedule->lanes > 4 ? 3 : 2;
    if (!best && kernel->forms[CPU_BUNDLE].item)
        cpu_plan_bundle(build, kernel);
    for (unsigned kind = CPU_COLUMNS; kind < CPU_FORM_COUNT; kind++) {
        /* A bundle has no code for the ends of runs, and only fused groups are sure to be long. */
        schedule->forms[kind].splits_at_guards = kind != CPU_BUNDLE;
        schedule->forms[kind].splits_at_edges =
            schedule->fuses_groups && !kernel->is_tiled && !kernel->is_seldom_run;
    }
}
