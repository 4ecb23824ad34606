#include "codegen-cpu/barriers.h"

#include "ir/clone.h"

cpu_block_list cpu_isolate_barriers(struct cpu_build *build, LLVMValueRef function)
{
    cpu_block_list blocks = {0};
    ir_values all = ir_instructions(build->scratch, function);
    /* Splitting leaves a barrier in its old block only until the next one there is split off. */
    for (unsigned i = 0; i < all.count; i++)
        if (ir_calls(all.items[i], CPU_BARRIER))
            ir_split_before(build->scratch, build->builder, all.items[i]);
    IR_EACH_BLOCK (block, function)
        if (cpu_starts_with_barrier(block))
            LIST_PUSH(build->scratch, blocks, block);
    return blocks;
}

bool cpu_starts_with_barrier(LLVMBasicBlockRef block)
{
    return ir_calls(LLVMGetFirstInstruction(block), CPU_BARRIER);
}

void cpu_add_reachable(struct map *seen, cpu_block_list *blocks, bool through_barriers)
{
    for (unsigned i = 0; i < blocks->count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks->items[i]);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, s);
            if (map_get(seen, next) || (!through_barriers && cpu_starts_with_barrier(next)))
                continue;
            map_put(seen, next, next);
            LIST_PUSH(seen->arena, *blocks, next);
        }
    }
}
