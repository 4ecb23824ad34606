/* Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". One pass is
 * enough, since the graph is reducible. */
#include "ir/cfg.h"

#include "ir/passes.h"

#include <assert.h>

struct ir_block *ir_cfg_block(const struct ir_cfg *cfg, LLVMBasicBlockRef ref)
{
    return map_get(&cfg->by_ref, ref);
}

struct ir_block *ir_cfg_block_of(const struct ir_cfg *cfg, LLVMValueRef instruction)
{
    return ir_cfg_block(cfg, LLVMGetInstructionParent(instruction));
}

bool ir_loop_contains(const struct ir_loop *loop, const struct ir_block *block)
{
    return block->number >= loop->header->number && block->number <= loop->latch->number;
}

bool ir_is_loop_header(const struct ir_block *block)
{
    return block->loop && block->loop->header == block;
}

bool ir_loop_defines(const struct ir_cfg *cfg, const struct ir_loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && ir_loop_contains(loop, ir_cfg_block_of(cfg, value));
}

bool ir_leads_to(const struct ir_cfg *cfg, const struct ir_block *from, const struct ir_block *to)
{
    for (unsigned i = from->number; i < to->number; i++)
        for (unsigned s = 0; s < cfg->blocks.items[i]->successors.count; s++)
            if (cfg->blocks.items[i]->successors.items[s]->number > to->number)
                return false;
    return true;
}

static struct ir_block *add_block(struct arena *arena, struct ir_cfg *cfg, LLVMBasicBlockRef ref)
{
    struct ir_block *block = ARENA_NEW(arena, struct ir_block, 1);
    block->ref = ref;
    block->terminator = LLVMGetBasicBlockTerminator(ref);
    map_put(&cfg->by_ref, ref, block);
    return block;
}

/* Finds the blocks and their edges, and numbers them in reverse postorder for now. */
static void discover(struct arena *arena, struct ir_cfg *cfg)
{
    ir_blocks stack = {0}, finished = {0};
    LIST_PUSH(arena, stack, add_block(arena, cfg, LLVMGetEntryBasicBlock(cfg->function)));
    while (stack.count) {
        struct ir_block *block = stack.items[stack.count - 1];
        if (block->successors.count == LLVMGetNumSuccessors(block->terminator)) {
            LIST_PUSH(arena, finished, block);
            stack.count--;
            continue;
        }
        LLVMBasicBlockRef ref = LLVMGetSuccessor(block->terminator, block->successors.count);
        struct ir_block *next = ir_cfg_block(cfg, ref);
        if (!next) {
            next = add_block(arena, cfg, ref);
            LIST_PUSH(arena, stack, next);
        }
        LIST_PUSH(arena, block->successors, next);
        LIST_PUSH(arena, next->predecessors, block);
    }
    while (finished.count) {
        struct ir_block *block = finished.items[--finished.count];
        block->number = cfg->blocks.count;
        LIST_PUSH(arena, cfg->blocks, block);
    }
}

/* Leaves each block's immediate dominator in `anchor`. */
static void find_dominators(struct ir_cfg *cfg)
{
    for (unsigned i = 1; i < cfg->blocks.count; i++) {
        struct ir_block *block = cfg->blocks.items[i], *common = NULL;
        for (unsigned p = 0; p < block->predecessors.count; p++) {
            struct ir_block *other = block->predecessors.items[p];
            if (other->number >= i)
                continue;
            while (common && common != other) {
                if (common->number > other->number)
                    common = common->anchor;
                else
                    other = other->anchor;
            }
            common = other;
        }
        block->anchor = common;
    }
}

/* Walks back from the latch. Loops nested in this one have been filled already. */
static void fill_loop(struct arena *arena, struct ir_loop *loop)
{
    ir_blocks pending = {0};
    loop->header->loop = loop;
    LIST_PUSH(arena, pending, loop->latch);
    while (pending.count) {
        struct ir_block *block = pending.items[--pending.count];
        struct ir_loop *inner = block->loop;
        while (inner && inner->parent)
            inner = inner->parent;
        if (inner == loop)
            continue;
        if (inner) {
            inner->parent = loop;
            LIST_PUSH(arena, pending, inner->preheader);
            continue;
        }
        block->loop = loop;
        for (unsigned p = 0; p < block->predecessors.count; p++)
            LIST_PUSH(arena, pending, block->predecessors.items[p]);
    }
}

static void find_loops(struct arena *arena, struct ir_cfg *cfg)
{
    for (unsigned i = cfg->blocks.count; i-- > 0;) {
        struct ir_block *header = cfg->blocks.items[i];
        for (unsigned p = 0; p < header->predecessors.count; p++) {
            if (header->predecessors.items[p]->number < i)
                continue;
            assert(header->predecessors.count == 2);
            struct ir_loop *loop = ARENA_NEW(arena, struct ir_loop, 1);
            loop->header = header;
            loop->latch = header->predecessors.items[p];
            loop->preheader = header->predecessors.items[1 - p];
            fill_loop(arena, loop);
        }
    }
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        struct ir_loop *loop = cfg->blocks.items[i]->loop;
        if (loop)
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
}

static bool encloses(const struct ir_loop *outer, const struct ir_loop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

/* Numbers the blocks in preorder of the dominator tree, where a block that follows a loop hangs
 * from the loop's header, after the loop's body. */
static void renumber(struct arena *arena, struct ir_cfg *cfg)
{
    unsigned count = cfg->blocks.count;
    ir_blocks *inside = ARENA_NEW(arena, ir_blocks, count);
    ir_blocks *after = ARENA_NEW(arena, ir_blocks, count);
    unsigned *size = ARENA_NEW(arena, unsigned, count);
    for (unsigned i = count; i-- > 1;) {
        struct ir_block *block = cfg->blocks.items[i], *parent = block->anchor;
        struct ir_loop *left = NULL;
        for (struct ir_loop *loop = parent->loop; loop && !encloses(loop, block->loop);
             loop = loop->parent)
            left = loop;
        if (left) {
            parent = left->header;
            block->anchor = left->preheader;
        }
        ir_blocks *children = left ? &after[parent->number] : &inside[parent->number];
        LIST_PUSH(arena, *children, block);
        size[parent->number] += size[i] + 1;
    }

    ir_blocks stack = {0};
    LIST_PUSH(arena, stack, cfg->blocks.items[0]);
    for (unsigned next = 0; stack.count; next++) {
        struct ir_block *block = stack.items[--stack.count];
        unsigned old = block->number;
        for (unsigned c = 0; c < after[old].count; c++)
            LIST_PUSH(arena, stack, after[old].items[c]);
        for (unsigned c = 0; c < inside[old].count; c++)
            LIST_PUSH(arena, stack, inside[old].items[c]);
        block->number = next;
        block->subtree_end = next + size[old] + 1;
        cfg->blocks.items[next] = block;
    }
}

static void find_exits(struct arena *arena, struct ir_cfg *cfg)
{
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        struct ir_block *block = cfg->blocks.items[i];
        for (unsigned p = 0; p < block->predecessors.count; p++)
            for (struct ir_loop *loop = block->predecessors.items[p]->loop;
                 loop && !ir_loop_contains(loop, block); loop = loop->parent)
                if (!loop->exits.count || loop->exits.items[loop->exits.count - 1] != block)
                    LIST_PUSH(arena, loop->exits, block);
    }
}

struct ir_cfg *ir_cfg_create(struct arena *arena, LLVMValueRef function)
{
    struct ir_cfg *cfg = ARENA_NEW(arena, struct ir_cfg, 1);
    cfg->function = function;
    cfg->by_ref.arena = arena;
    discover(arena, cfg);
    find_dominators(cfg);
    find_loops(arena, cfg);
    renumber(arena, cfg);
    find_exits(arena, cfg);
    return cfg;
}

void ir_live_in_blocks(struct arena *arena, const struct ir_cfg *cfg, LLVMValueRef instruction,
                       LLVMValueRef *visited, ir_blocks *result)
{
    struct ir_block *home = ir_cfg_block_of(cfg, instruction);
    result->count = 0;
    visited[home->number] = instruction;

#define REACH(block)                                                                               \
    if (visited[(block)->number] != instruction) {                                                 \
        visited[(block)->number] = instruction;                                                    \
        LIST_PUSH(arena, *result, block);                                                          \
    }
    IR_EACH_USE (use, instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        struct ir_block *block = ir_cfg_block_of(cfg, user);
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetOperandUse(user, i) == use)
                block = ir_cfg_block(cfg, LLVMGetIncomingBlock(user, i));
        REACH(block)
    }
    for (unsigned i = 0; i < result->count; i++) {
        const ir_blocks *predecessors = &result->items[i]->predecessors;
        for (unsigned p = 0; p < predecessors->count; p++)
            REACH(predecessors->items[p])
    }
#undef REACH
}

/* A path that ends in `unreachable` may do anything, so it may as well return. */
static void return_from_dead_ends(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    IR_EACH_BLOCK (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAUnreachableInst(terminator))
            continue;
        ir_position_before(builder, terminator);
        LLVMBuildRetVoid(builder);
        LLVMInstructionEraseFromParent(terminator);
    }
    LLVMDisposeBuilder(builder);
}

void ir_canonicalise(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    ir_run_on_function(function, "simplifycfg,lower-switch,unreachableblockelim", machine);
    return_from_dead_ends(function);
    ir_run_on_function(function, "mergereturn,fix-irreducible,loop-simplify,lcssa", machine);
}
