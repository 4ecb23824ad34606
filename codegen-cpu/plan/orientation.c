/* Decide whether a kernel is better vectorised along y or z than along x.
 *
 * With `row = get_global_id(0)` and `column = get_global_id(1)`, every access of a row-major matrix
 * is a gather along x, and contiguous or uniform along y. Such a kernel gets a path on columns.
 */
#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/cost.h"
#include "ir/clone.h"

enum {
    TRIPS = 8, /* assumed of each loop */
    MAX_DEPTH = 4,
    LEAST_GAIN = 2
};

static uint64_t cost_along(struct arena *arena, LLVMValueRef function, enum cpu_span span)
{
    const struct cpu_shapes *shapes = cpu_analyse_shapes(arena, function, span);
    uint64_t total = 0;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        uint64_t weight = 1;
        for (unsigned depth = 0; block->loop && depth < block->loop->depth && depth < MAX_DEPTH;
             depth++)
            weight *= TRIPS;
        IR_EACH_INSTRUCTION (instruction, block->ref) {
            if (ir_calls(instruction, CPU_BARRIER))
                continue;
            bool gathers = ir_is_plain_access(instruction) && !cpu_is_dense(shapes, instruction);
            total += weight * (gathers ? CPU_COST_GATHER : cpu_cost_of(shapes, instruction));
        }
    }
    return total;
}

/* Groups that run as one along x must be able to do so along each dimension up to this one. */
static bool can_turn(const struct cpu_kernel_state *kernel, unsigned dimension)
{
    LLVMValueRef item = kernel->one_lane.item;
    for (unsigned d = 1; kernel->fuses_groups && d <= dimension; d++)
        if (cpu_reads(item, CPU_LOCAL_ID + d) || cpu_reads(item, CPU_GROUP_ID + d))
            return false;
    return !kernel->is_ordered &&
           (cpu_reads(item, CPU_GLOBAL_ID + dimension) ||
            cpu_reads(item, CPU_LOCAL_ID + dimension)) &&
           (kernel->fuses_groups || kernel->required_size[dimension] != 1);
}

unsigned cpu_best_dimension(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    if (!can_turn(kernel, 1) && !can_turn(kernel, 2))
        return 0;
    LLVMValueRef copy =
        ir_clone_function(build->scratch, build->builder, kernel->one_lane.item, "");
    ir_canonicalise(copy, build->machine);
    uint64_t to_beat = cost_along(build->scratch, copy, CPU_ALONG_X) / LEAST_GAIN;
    unsigned best = 0;
    for (unsigned d = 1; d < 3; d++) {
        uint64_t cost =
            can_turn(kernel, d) ? cost_along(build->scratch, copy, CPU_ALONG_X + d) : to_beat;
        if (cost < to_beat) {
            to_beat = cost;
            best = d;
        }
    }
    LLVMDeleteFunction(copy);
    return best;
}
