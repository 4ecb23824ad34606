#include "ir/jam.h"

/* Works from the end, since splitting a span's first block renames the exit of the one before.
 */
void ir_jam_start(struct ir_jam *jam, LLVMBuilderRef builder)
{
    const ir_blocks *blocks = &jam->differs.cfg->blocks;
    LLVMBasicBlockRef after = NULL;
    for (unsigned i = blocks->count, end = i; i-- > 0;) {
        const struct ir_block *first = blocks->items[i];
        if (jam->differs.guarded[i])
            continue;
        struct ir_guarded_span span = {.after = after};
        after = first->ref;
        if (ir_depends(&jam->differs, first->terminator)) {
            span.gate = ir_split_before(jam->differs.arena, builder, first->terminator);
            after = LLVMGetInstructionParent(span.gate);
            for (unsigned k = i; k < end; k++)
                LIST_PUSH(jam->differs.arena, span.blocks, blocks->items[k]);
            LIST_PUSH(jam->differs.arena, jam->spans, span);
        }
        end = i;
    }
}

/* Puts a copy of the span in front of the others. Its exit block gathers the copy's values. */
static void chain_span(struct ir_cloner *cloner, const struct ir_guarded_span *span)
{
    LLVMBuilderRef builder = cloner->builder;
    LLVMBasicBlockRef exit =
        LLVMAppendBasicBlockInContext(ir_context(cloner->target), cloner->target, "");
    struct map inside = {.arena = cloner->arena};
    for (unsigned i = 0; i < span->blocks.count; i++) {
        const struct ir_block *block = span->blocks.items[i];
        map_put(&inside, block->ref, map_get(&cloner->blocks, block->ref));
        LLVMValueRef branch = ir_cloned(cloner, block->terminator);
        for (unsigned s = 0; s < block->successors.count; s++)
            if (LLVMGetSuccessor(branch, s) == span->after)
                LLVMSetSuccessor(branch, s, exit);
    }
    LLVMPositionBuilderAtEnd(builder, exit);
    IR_EACH_PHI (phi, span->after) {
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
    LLVMBuildBr(builder, LLVMGetSuccessor(span->gate, 0));
    LLVMSetSuccessor(span->gate, 0, map_get(&inside, span->blocks.items[0]->ref));
}

void ir_jam_add_copy(struct ir_jam *jam, struct ir_cloner *cloner)
{
    for (unsigned i = 0; i < jam->spans.count; i++)
        for (unsigned k = 0; k < jam->spans.items[i].blocks.count; k++)
            ir_clone_block(cloner, jam->spans.items[i].blocks.items[k]->ref);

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
    for (unsigned i = 0; i < jam->spans.count; i++)
        chain_span(cloner, &jam->spans.items[i]);
}
