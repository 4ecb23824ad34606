/* Make the work-items of a sub-group that have gone different ways meet again, as lanes do.
 *
 * Of the sub-group barriers that work-items wait at, the one that comes first in the code is passed
 * first. So both sides of a branch reach its end before any goes on. A barrier at the end of each
 * loop's trip keeps some from starting the next too soon.
 */
#include "codegen-cpu/regions/barriers.h"
#include "ir/passes.h"

void cpu_rejoin_after_trips(struct cpu_build *build, LLVMValueRef item)
{
    ir_canonicalise(item, build->machine);
    const struct ir_cfg *cfg = ir_cfg_create(build->scratch, item);
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        const struct ir_block *block = cfg->blocks.items[i];
        if (block->loop && block == block->loop->latch && cpu_has_barrier(cfg, block->loop)) {
            ir_position_before(build->builder, block->terminator);
            cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
        }
    }
}

static bool is_of_sub_group(LLVMBasicBlockRef block)
{
    return cpu_starts_with_barrier(block) &&
           cpu_barrier_kind(LLVMGetFirstInstruction(block)) == CPU_SUB_GROUP_BARRIER;
}

/* The region with the highest number runs next. */
void cpu_order_for_rejoining(struct cpu_build *build, LLVMValueRef item, cpu_block_list barriers)
{
    const struct ir_cfg *cfg = ir_cfg_create(build->scratch, item);
    unsigned next = 0;
    while (next < barriers.count && !is_of_sub_group(barriers.items[next]))
        next++;
    for (unsigned i = cfg->blocks.count; i-- > 0;)
        if (is_of_sub_group(cfg->blocks.items[i]->ref))
            barriers.items[next++] = cfg->blocks.items[i]->ref;
}
