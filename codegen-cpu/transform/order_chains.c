/* Put independent chains of arithmetic one after another, where they would not fit the registers.
 *
 *   before:  x0 ... x15  y0 ... y15
 *   after:   x0 ... x3  y0 ... y3  x4 ... x7  y4 ... y7  ...
 *
 * Splitting a `float16` leaves its components interleaved, so all are live at once and each
 * operation reloads and spills. In groups, a component is loaded and stored once for the block.
 */
#include "codegen-cpu/plan/cost.h"
#include "codegen-cpu/transform/transform.h"

/* A set of instructions that pass values to each other. */
struct chain {
    struct chain *joined; /* NULL in the set's representative */
    unsigned number;      /* from 1, in order of first appearance */
};

static struct chain *chain_of(const struct map *chains, LLVMValueRef value)
{
    struct chain *chain = map_get(chains, value);
    while (chain && chain->joined) {
        if (chain->joined->joined)
            chain->joined = chain->joined->joined;
        chain = chain->joined;
    }
    return chain;
}

/* Returns nothing if the block has an effect that they might be moved across. */
static ir_values find_movable(const struct ir_shapes *shapes, LLVMBasicBlockRef block,
                              struct map *chains)
{
    ir_values movable = {0};
    IR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsAStoreInst(instruction) || !ir_lets_accesses_pass(instruction))
            return (ir_values){0};
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction))
            continue;
        struct chain *own = ARENA_NEW(shapes->arena, struct chain, 1);
        bool follows = false;
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
            struct chain *other = chain_of(chains, LLVMGetOperand(instruction, k));
            follows |= other != NULL;
            if (other && other != own)
                other->joined = own;
        }
        if (!follows && !cpu_registers_for(shapes, instruction))
            continue;
        map_put(chains, instruction, own);
        LIST_PUSH(shapes->arena, movable, instruction);
    }
    return movable;
}

static void order_block(struct cpu_build *build, const struct ir_shapes *shapes,
                        LLVMBasicBlockRef block, unsigned groups)
{
    struct map chains = {.arena = shapes->arena};
    ir_values movable = find_movable(shapes, block, &chains);
    unsigned count = 0;
    for (unsigned i = 0; i < movable.count; i++) {
        struct chain *chain = chain_of(&chains, movable.items[i]);
        if (!chain->number)
            chain->number = ++count;
    }
    LLVMPositionBuilderBefore(build->builder, LLVMGetBasicBlockTerminator(block));
    LLVMSetCurrentDebugLocation2(build->builder, NULL);
    for (unsigned group = 0; count >= groups && group < groups; group++) {
        for (unsigned i = 0; i < movable.count; i++) {
            if ((chain_of(&chains, movable.items[i])->number - 1) * groups / count != group)
                continue;
            LLVMInstructionRemoveFromParent(movable.items[i]);
            LLVMInsertIntoBuilder(build->builder, movable.items[i]);
        }
    }
}

void cpu_order_chains(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        const struct cpu_region *region = &form->regions.items[r];
        if (!region->schedule->chain_groups)
            continue;
        const struct ir_shapes *shapes = ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X);
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
            if (shapes->cfg->blocks.items[i]->loop)
                order_block(build, shapes, shapes->cfg->blocks.items[i]->ref,
                            region->schedule->chain_groups);
    }
}
