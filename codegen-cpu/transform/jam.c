/* Each dependent instruction is repeated beside the original, and the rest serve all the calls.
 *
 * A dependent branch starts a stretch: the shortest run of blocks from there on that has one way in
 * and one way out. Each call gets a copy of the whole stretch, and the copies run in turn.
 */
#include "codegen-cpu/transform/jam.h"

struct cpu_jam cpu_jam_start(struct arena *arena, LLVMValueRef function)
{
    return (struct cpu_jam){.differs = ir_dependence_start(arena, ir_cfg_create(arena, function))};
}

struct cpu_stretch {
    ir_blocks blocks;        /* the first holds only its branch */
    LLVMValueRef gate;       /* the branch that leads in */
    LLVMBasicBlockRef after; /* where it leads out */
};

/* Works from the end, since splitting a stretch's first block renames the exit of the one before.
 */
static void find_stretches(struct cpu_jam *jam, LLVMBuilderRef builder)
{
    const ir_blocks *blocks = &jam->differs.cfg->blocks;
    LLVMBasicBlockRef after = NULL;
    for (unsigned i = blocks->count, end = i; i-- > 0;) {
        const struct ir_block *first = blocks->items[i];
        if (jam->differs.guarded[i])
            continue;
        struct cpu_stretch stretch = {.after = after};
        after = first->ref;
        if (ir_depends(&jam->differs, first->terminator)) {
            ir_split_before(jam->differs.arena, builder, first->terminator);
            stretch.gate = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(first->ref)));
            after = LLVMGetInstructionParent(stretch.gate);
            for (unsigned k = i; k < end; k++)
                LIST_PUSH(jam->differs.arena, stretch.blocks, blocks->items[k]);
            LIST_PUSH(jam->differs.arena, jam->stretches, stretch);
        }
        end = i;
    }
}

/* Puts a copy of the stretch in front of the others. Its exit block gathers the copy's values. */
static void chain_stretch(struct ir_cloner *cloner, const struct cpu_stretch *stretch)
{
    LLVMBuilderRef builder = cloner->builder;
    LLVMBasicBlockRef exit =
        LLVMAppendBasicBlockInContext(ir_context(cloner->target), cloner->target, "");
    struct map inside = {.arena = cloner->arena};
    for (unsigned i = 0; i < stretch->blocks.count; i++) {
        const struct ir_block *block = stretch->blocks.items[i];
        map_put(&inside, block->ref, map_get(&cloner->blocks, block->ref));
        LLVMValueRef branch = ir_cloned(cloner, block->terminator);
        for (unsigned s = 0; s < block->successors.count; s++)
            if (LLVMGetSuccessor(branch, s) == stretch->after)
                LLVMSetSuccessor(branch, s, exit);
    }
    LLVMPositionBuilderAtEnd(builder, exit);
    IR_EACH_PHI (phi, stretch->after) {
        LLVMValueRef copy = map_get(&cloner->values, phi);
        LLVMValueRef gathered = copy ? LLVMBuildPhi(builder, LLVMTypeOf(phi), "") : NULL;
        for (unsigned k = 0; copy && k < LLVMCountIncoming(copy); k++) {
            LLVMValueRef value = LLVMGetIncomingValue(copy, k);
            LLVMBasicBlockRef from = map_get(&inside, LLVMGetIncomingBlock(copy, k));
            if (from) {
                LLVMAddIncoming(gathered, &value, &from, 1);
                LLVMSetOperand(copy, k, gathered);
            }
        }
    }
    LLVMBuildBr(builder, LLVMGetSuccessor(stretch->gate, 0));
    LLVMSetSuccessor(stretch->gate, 0, map_get(&inside, stretch->blocks.items[0]->ref));
}

void cpu_jam_add_copy(struct cpu_jam *jam, struct ir_cloner *cloner)
{
    if (!jam->stretches.count)
        find_stretches(jam, cloner->builder);
    for (unsigned i = 0; i < jam->stretches.count; i++)
        for (unsigned k = 0; k < jam->stretches.items[i].blocks.count; k++)
            ir_clone_block(cloner, jam->stretches.items[i].blocks.items[k]->ref);

    ir_values beside = {0};
    for (unsigned i = 0; i < jam->differs.dependent.count; i++) {
        LLVMValueRef original = jam->differs.dependent.items[i];
        if (map_get(&cloner->values, original))
            continue;
        ir_position_before(cloner->builder, LLVMGetNextInstruction(original));
        LLVMValueRef copy = ir_clone_instruction(cloner->builder, original);
        map_put(&cloner->values, original, copy);
        LIST_PUSH(jam->differs.arena, beside, copy);
    }
    ir_cloner_finish(cloner);
    for (unsigned i = 0; i < beside.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(beside.items[i]); k++)
            LLVMSetOperand(beside.items[i], k,
                           ir_cloned(cloner, LLVMGetOperand(beside.items[i], k)));
    for (unsigned i = 0; i < jam->stretches.count; i++)
        chain_stretch(cloner, &jam->stretches.items[i]);
}
