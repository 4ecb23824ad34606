/* A function's control-flow graph, numbered, with its dominators and loops.
 *
 * The function must be reducible, with one latch and one preheader for each loop and no
 * unreachable block: ir_canonicalise() gives that form.
 *
 * Blocks are numbered in topological order, leaving out back edges, such that each loop is one
 * run of numbers from its header to its latch, and so is each block's `subtree`.
 */
#ifndef IOC_IR_CFG_H
#define IOC_IR_CFG_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

#include <llvm-c/TargetMachine.h>

struct ir_block;
typedef LIST(struct ir_block *) ir_blocks;

struct ir_loop {
    struct ir_block *header, *latch, *preheader;
    struct ir_loop *parent;
    ir_blocks exits; /* the blocks outside it that it branches to */
    unsigned depth;  /* 1 for an outermost loop */
};

struct ir_block {
    LLVMBasicBlockRef ref;
    LLVMValueRef terminator;
    unsigned number;
    ir_blocks predecessors, successors; /* successors in the terminator's order */
    struct ir_loop *loop;               /* the innermost one, or NULL */
    /* The nearest strict dominator that is in no loop that this block is outside of. */
    struct ir_block *anchor;
    /* The numbers from this block's up to `subtree_end` are the blocks that it dominates, less
     * those outside its loop unless it is the header. */
    unsigned subtree_end;
};

struct ir_cfg {
    LLVMValueRef function;
    ir_blocks blocks;
    struct map by_ref;
};

struct ir_cfg *ir_cfg_create(struct arena *arena, LLVMValueRef function);
struct ir_block *ir_cfg_block(const struct ir_cfg *cfg, LLVMBasicBlockRef ref);
struct ir_block *ir_cfg_block_of(const struct ir_cfg *cfg, LLVMValueRef instruction);
bool ir_loop_contains(const struct ir_loop *loop, const struct ir_block *block);
bool ir_is_loop_header(const struct ir_block *block);
/* Whether `value` is an instruction in `loop`. */
bool ir_loop_defines(const struct ir_cfg *cfg, const struct ir_loop *loop, LLVMValueRef value);
/* Whether every way on from `from` passes `to`, which is not before it, without going round a loop
 * that holds both. */
bool ir_leads_to(const struct ir_cfg *cfg, const struct ir_block *from, const struct ir_block *to);

/* Lists the blocks at whose start `instruction` is live. A phi reads its operand at the end of
 * the predecessor. `visited` has an entry for each block, and is shared between calls. */
void ir_live_in_blocks(struct arena *arena, const struct ir_cfg *cfg, LLVMValueRef instruction,
                       LLVMValueRef *visited, ir_blocks *result);

/* Brings a function to the form above, with two-way branches alone, at most one return, and a
 * phi at a loop's exit for each value that is used after the loop. */
void ir_canonicalise(LLVMValueRef function, LLVMTargetMachineRef machine);

#endif
