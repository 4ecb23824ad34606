/* Copying and splitting code, which LLVM's C API has no calls for. */
#ifndef IOC_IR_CLONE_H
#define IOC_IR_CLONE_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

/* Copies blocks into one function. Values that it has no entry for stand for themselves. */
struct ir_cloner {
    struct arena *arena;
    LLVMValueRef target;
    LLVMBuilderRef builder;
    struct map values; /* original value to copy */
    struct map blocks; /* original block to copy */
    ir_values originals;
};

/* Adds a function with the parameters, attributes and linkage of `model`. */
LLVMValueRef ir_add_function_like(LLVMValueRef model, const char *name, LLVMTypeRef result);
/* The same, with more parameters after those. */
LLVMValueRef ir_add_function_with(LLVMValueRef model, const char *name, LLVMTypeRef result,
                                  const LLVMTypeRef *more, unsigned more_count);

/* Starts copying from `source` to `target`, which takes the same parameters. */
struct ir_cloner ir_cloner_start(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef source,
                                 LLVMValueRef target);
/* Appends a copy of `block`. Its operands and targets are set by ir_cloner_finish(). */
LLVMBasicBlockRef ir_clone_block(struct ir_cloner *cloner, LLVMBasicBlockRef block);
/* Points the copies at each other. Phis keep the edges from blocks that were copied. */
void ir_cloner_finish(struct ir_cloner *cloner);
LLVMValueRef ir_cloned(const struct ir_cloner *cloner, LLVMValueRef value);

LLVMValueRef ir_clone_function(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function,
                               const char *name);

/* Inserts a copy of `instruction`, with the same operands, at the builder's position. */
LLVMValueRef ir_clone_instruction(LLVMBuilderRef builder, LLVMValueRef instruction);

/* Makes `instruction` the first of its block, by moving all before it to a new block. Returns the
 * branch between the two. */
LLVMValueRef ir_split_before(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef instruction);

/* Puts an empty if-else before `instruction`. Each field is the branch that ends one side. */
struct ir_fork {
    LLVMValueRef if_true, if_false;
};
struct ir_fork ir_fork_before(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef instruction,
                              LLVMValueRef condition);

/* Positions the builder where `user` reads its operand: for a phi, the predecessor's end. */
void ir_position_at_use(LLVMBuilderRef builder, LLVMValueRef user, unsigned operand);

#endif
