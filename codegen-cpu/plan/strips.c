/* Choose the loops that a strip of work-items takes together, a few trips at a time.
 *
 *   for (k = 0; k < n; k++)
 *       sum += a[k * width + i];
 *
 * A pass that runs this to its end takes a line or two from each row. No prefetcher follows that,
 * and rows often share a cache set. A strip reads long pieces of a few rows instead, which is two
 * to four times as fast.
 */
#include "codegen-cpu/plan/plan.h"
#include "ir/analysis/affine.h"

enum {
    MOST_LOOPS = 3,
    HEAVIEST_LOOP = 24, /* a cost for each access that jumps; a heavier one hides its misses */
    MOST_CARRIED = 6,   /* registers, which go to the context and back every few trips */
    MOST_OUTSIDE = 200, /* the cost of the rest, which several regions may have a copy of */
    LEAST_JUMP = 1024   /* bytes */
};

static bool can_use_strips(const struct cpu_form *form)
{
    const struct cpu_kernel_state *kernel = form->kernel;
    return form->kind == CPU_ROWS && kernel->schedule.fuses_groups && !kernel->synchronises &&
           !kernel->schedule.forms[CPU_COLUMNS].is_used && !kernel->is_seldom_run &&
           !form->lane_memory && !form->item_memory;
}

static bool can_cut(const struct ir_shapes *shapes, const struct ir_loop *loop)
{
    const struct ir_block_shape *header = &shapes->blocks[loop->header->number];
    return !header->partial && !header->divergent_loop && loop->latch->successors.count == 2 &&
           loop->exits.count == 1 && loop->exits.items[0]->predecessors.count == 1 &&
           loop->exits.items[0]->predecessors.items[0] == loop->latch;
}

/* Rows that share a load, as in a matrix product or a convolution, do better in bands. */
static bool is_common_to_rows(struct cpu_build *build, LLVMValueRef function, LLVMValueRef access)
{
    return cpu_reads_row(function) &&
           ir_is_uniform(ir_shapes_of(&build->facts, function, IR_ALONG_Y), ir_address_of(access));
}

static bool walks_down_columns(struct cpu_build *build, const struct ir_shapes *shapes,
                               const struct ir_loop *loop)
{
    const struct cpu_costs *costs = build->target->costs;
    unsigned count = 0, carried = 0;
    IR_EACH_PHI (phi, loop->header->ref)
        if (!ir_is_uniform(shapes, phi))
            carried +=
                (unsigned)(LLVMStoreSizeOfType(ir_layout(shapes->cfg->function), LLVMTypeOf(phi)) +
                           3) /
                4;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++) {
        if (shapes->cfg->blocks.items[i]->loop != loop)
            return false;
        IR_EACH_INSTRUCTION (access, shapes->cfg->blocks.items[i]->ref) {
            if (!ir_is_plain_access(access))
                continue;
            if (!cpu_is_dense(shapes, access) ||
                is_common_to_rows(build, shapes->cfg->function, access))
                return false;
            count += cpu_jumps(shapes, loop, access, LEAST_JUMP);
        }
    }
    return count && carried <= MOST_CARRIED &&
           cpu_cost_of_blocks(costs, shapes, loop->header->number, loop->latch->number) <=
               count * HEAVIEST_LOOP;
}

void cpu_plan_strips(struct cpu_build *build, struct cpu_form *form)
{
    unsigned wish = build->wishes.strips, outside = 0;
    if (wish == 1 || !can_use_strips(form))
        return;
    const struct cpu_costs *costs = build->target->costs;
    const struct ir_shapes *shapes =
        ir_shapes_of(&build->facts, form->regions.items[0].scalar, IR_ALONG_X);
    ir_values latches = {0};
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        const struct ir_loop *loop = shapes->cfg->blocks.items[i]->loop;
        if (!loop) {
            outside += cpu_cost_of_blocks(costs, shapes, i, i);
            continue;
        }
        if (latches.count < MOST_LOOPS && can_cut(shapes, loop) &&
            (wish || walks_down_columns(build, shapes, loop)))
            LIST_PUSH(build->arena, latches, loop->latch->terminator);
        else if (!wish)
            return;
        i = loop->latch->number;
    }
    if (!latches.count || (!wish && outside > MOST_OUTSIDE))
        return;
    struct cpu_form_schedule *schedule = &form->kernel->schedule.forms[form->kind];
    schedule->strip_latches = latches;
    schedule->splits_at_edges = false;
}
