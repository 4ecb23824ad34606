#include "codegen-cpu/barriers.h"

#include "codegen-cpu/shape.h"
#include "ir/clone.h"

enum {
    MAX_OVERLAP = 4
};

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

bool cpu_is_in_loop(struct arena *arena, LLVMValueRef instruction)
{
    struct map seen = {.arena = arena};
    cpu_block_list blocks = {0};
    LIST_PUSH(arena, blocks, LLVMGetInstructionParent(instruction));
    cpu_add_reachable(&seen, &blocks, true);
    return map_get(&seen, blocks.items[0]);
}

bool cpu_has_barrier(const struct ir_cfg *cfg, const struct ir_loop *loop)
{
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        IR_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref)
            if (ir_calls(instruction, CPU_BARRIER))
                return true;
    return false;
}

void cpu_call_barrier(struct cpu_build *build, const char *name)
{
    LLVMValueRef barrier = LLVMGetNamedFunction(build->module, name);
    if (!barrier) {
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(build->context), NULL, 0, false);
        barrier = LLVMAddFunction(build->module, name, type);
        ir_add_attribute(barrier, IR_FUNCTION, "convergent", 0);
        ir_add_attribute(barrier, IR_FUNCTION, "nounwind", 0);
    }
    ir_call(build->builder, barrier, NULL, 0);
}

/* The starts of the regions that reach a block, as far as they are counted. */
struct origins {
    const struct ir_block *starts[MAX_OVERLAP + 1];
    unsigned count;
};

static void add_origins(struct origins *to, const struct origins *from)
{
    for (unsigned i = 0; i < from->count && to->count <= MAX_OVERLAP; i++) {
        unsigned at = 0;
        while (at < to->count && to->starts[at] != from->starts[i])
            at++;
        if (at == to->count)
            to->starts[to->count++] = from->starts[i];
    }
}

/* Work-items that skip a barrier would wait at one of ours, and the group could go either way. */
static bool may_skip_barrier(const struct cpu_shapes *shapes)
{
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
        if (shapes->blocks[i].partial && cpu_starts_with_barrier(shapes->cfg->blocks.items[i]->ref))
            return true;
    return false;
}

/* After n barriers that may each be skipped, n regions hold the rest of the kernel. A barrier is
 * harmless wherever the whole group is known to be together. */
void cpu_limit_region_overlap(struct cpu_build *build, LLVMValueRef function)
{
    const struct cpu_shapes *shapes = cpu_analyse_shapes(build->scratch, function, CPU_WHOLE_GROUP);
    const ir_blocks *blocks = &shapes->cfg->blocks;
    if (may_skip_barrier(shapes))
        return;

    struct origins *origins = ARENA_NEW(build->scratch, struct origins, blocks->count);
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_block *block = blocks->items[i];
        for (unsigned p = 0; p < block->predecessors.count; p++)
            add_origins(&origins[i], &origins[block->predecessors.items[p]->number]);
        bool starts_region = i == 0 || cpu_starts_with_barrier(block->ref);
        if (!starts_region && origins[i].count > MAX_OVERLAP && !shapes->blocks[i].partial) {
            ir_position_before(build->builder, ir_first_non_phi(block->ref));
            cpu_call_barrier(build, CPU_BARRIER);
            starts_region = true;
        }
        if (starts_region)
            origins[i] = (struct origins){{block}, 1};
    }
}

static void add_barrier(struct cpu_build *build, const struct cpu_shapes *shapes,
                        const struct ir_block *block)
{
    if (shapes->blocks[block->number].partial)
        return;
    ir_position_before(build->builder, ir_first_non_phi(block->ref));
    cpu_call_barrier(build, CPU_BARRIER);
}

void cpu_fence_loops(struct cpu_build *build, LLVMValueRef function)
{
    const struct cpu_shapes *shapes = cpu_analyse_shapes(build->scratch, function, CPU_WHOLE_GROUP);
    const ir_blocks *blocks = &shapes->cfg->blocks;
    if (may_skip_barrier(shapes))
        return;
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_loop *loop = blocks->items[i]->loop;
        if (!ir_is_loop_header(blocks->items[i]) || !cpu_has_barrier(shapes->cfg, loop))
            continue;
        add_barrier(build, shapes, loop->header);
        for (unsigned e = 0; e < loop->exits.count; e++)
            add_barrier(build, shapes, loop->exits.items[e]);
    }
}
