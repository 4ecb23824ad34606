/* Reading and writing the metadata of functions and instructions. Nodes are in their form as
 * values. */
#ifndef IOC_IR_METADATA_H
#define IOC_IR_METADATA_H

#include "ir/llvm_helpers.h"

/* Returns the function's node called `kind`, or NULL. */
LLVMValueRef ir_function_metadata(LLVMValueRef function, const char *kind);
void ir_set_function_metadata(LLVMValueRef function, const char *kind, LLVMValueRef *operands,
                              unsigned count);

/* Returns NULL if it has none. */
LLVMValueRef ir_get_metadata(LLVMValueRef instruction, const char *kind);
/* A NULL `node` removes the instruction's. */
void ir_set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node);

/* Returns NULL if `node` is NULL, or is no node, or is too short. */
LLVMValueRef ir_metadata_operand(LLVMValueRef node, unsigned index);
/* Returns "" unless the operand is a string. */
const char *ir_metadata_text(struct arena *arena, LLVMValueRef node, unsigned index);
LLVMValueRef ir_metadata_string(LLVMContextRef context, const char *text);

/* `latch` is the branch back to a loop's start. */
void ir_ask_to_unroll(LLVMValueRef latch, int64_t count);
bool ir_asks_to_unroll(struct arena *arena, LLVMValueRef latch);

#endif
