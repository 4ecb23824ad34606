/* Each dependent instruction is repeated beside the original, and the rest serve all the calls.
 *
 * A dependent branch starts a stretch: the shortest run of blocks from there on that has one way in
 * and one way out. Each call gets a copy of the whole stretch, and the copies run in turn.
 */
#include "codegen-cpu/jam.h"

struct cpu_stretch {
    ir_blocks blocks;        /* the first holds only its branch */
    LLVMValueRef gate;       /* the branch that leads in */
    LLVMBasicBlockRef after; /* where it leads out */
};

struct span {
    unsigned start, end;
};

struct cpu_jam cpu_jam_start(struct arena *arena, LLVMValueRef function)
{
    const struct ir_cfg *cfg = ir_cfg_create(arena, function);
    return (struct cpu_jam){.arena = arena,
                            .cfg = cfg,
                            .is_dependent.arena = arena,
                            .serial = ARENA_NEW(arena, bool, cfg->blocks.count)};
}

bool cpu_jam_depends(const struct cpu_jam *jam, LLVMValueRef value)
{
    return map_get(&jam->is_dependent, value);
}

static void mark(struct cpu_jam *jam, LLVMValueRef value)
{
    if (cpu_jam_depends(jam, value))
        return;
    map_put(&jam->is_dependent, value, value);
    LIST_PUSH(jam->arena, jam->dependent, value);
}

static struct span including(struct span span, unsigned start, unsigned end)
{
    return (struct span){start < span.start ? start : span.start, end > span.end ? end : span.end};
}

static struct span with_edges_of(struct span span, const struct ir_block *block)
{
    for (unsigned s = 0; s < block->successors.count; s++) {
        const struct ir_block *next = block->successors.items[s];
        bool goes_back = next->number <= block->number;
        span =
            including(span, goes_back ? next->loop->preheader->number : span.start, next->number);
    }
    for (unsigned p = 0; block->number != span.start && p < block->predecessors.count; p++) {
        unsigned from = block->predecessors.items[p]->number;
        span = including(span, from, from + 1);
    }
    return span;
}

static void serialise_from(struct cpu_jam *jam, const struct ir_block *branch)
{
    const ir_blocks *blocks = &jam->cfg->blocks;
    struct span span = {branch->number, branch->number + 1}, old = {0};
    while (span.start != old.start || span.end != old.end) {
        old = span;
        for (unsigned i = span.start; i < span.end; i++)
            span = with_edges_of(span, blocks->items[i]);
    }
    mark(jam, blocks->items[span.start]->terminator);
    for (unsigned i = span.start + 1; i < span.end; i++) {
        jam->serial[i] = true;
        jam->is_impossible |= !blocks->items[i]->successors.count;
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
            mark(jam, instruction);
    }
    jam->is_impossible |= span.end == blocks->count;
    if (!jam->is_impossible)
        IR_EACH_PHI (phi, blocks->items[span.end]->ref)
            mark(jam, phi);
}

void cpu_jam_depend(struct cpu_jam *jam, LLVMValueRef value)
{
    unsigned next = jam->dependent.count;
    for (mark(jam, value); next < jam->dependent.count; next++) {
        value = jam->dependent.items[next];
        IR_EACH_USE (use, value)
            mark(jam, LLVMGetUser(use));
        if (LLVMIsATerminatorInst(value) && !jam->serial[ir_cfg_block_of(jam->cfg, value)->number])
            serialise_from(jam, ir_cfg_block_of(jam->cfg, value));
    }
}

/* Works from the end, since splitting a stretch's first block renames the exit of the one before.
 */
static void find_stretches(struct cpu_jam *jam, LLVMBuilderRef builder)
{
    const ir_blocks *blocks = &jam->cfg->blocks;
    LLVMBasicBlockRef after = NULL;
    for (unsigned i = blocks->count, end = i; i-- > 0;) {
        const struct ir_block *first = blocks->items[i];
        if (jam->serial[i])
            continue;
        struct cpu_stretch stretch = {.after = after};
        after = first->ref;
        if (cpu_jam_depends(jam, first->terminator)) {
            ir_split_before(jam->arena, builder, first->terminator);
            stretch.gate = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(first->ref)));
            after = LLVMGetInstructionParent(stretch.gate);
            for (unsigned k = i; k < end; k++)
                LIST_PUSH(jam->arena, stretch.blocks, blocks->items[k]);
            LIST_PUSH(jam->arena, jam->stretches, stretch);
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
    for (unsigned i = 0; i < jam->dependent.count; i++) {
        LLVMValueRef original = jam->dependent.items[i];
        if (map_get(&cloner->values, original))
            continue;
        ir_position_before(cloner->builder, LLVMGetNextInstruction(original));
        LLVMValueRef copy = ir_clone_instruction(cloner->builder, original);
        map_put(&cloner->values, original, copy);
        LIST_PUSH(jam->arena, beside, copy);
    }
    ir_cloner_finish(cloner);
    for (unsigned i = 0; i < beside.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(beside.items[i]); k++)
            LLVMSetOperand(beside.items[i], k,
                           ir_cloned(cloner, LLVMGetOperand(beside.items[i], k)));
    for (unsigned i = 0; i < jam->stretches.count; i++)
        chain_stretch(cloner, &jam->stretches.items[i]);
}
