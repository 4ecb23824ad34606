/* Addresses as sums. */
#ifndef IOC_IR_ADDRESS_H
#define IOC_IR_ADDRESS_H

#include "ir/llvm_helpers.h"

struct ir_term {
    LLVMValueRef value; /* an integer, sign-extended to 64 bits */
    int64_t factor;
};

/* A number of bytes: `constant` plus each term's value times its factor. */
struct ir_offset {
    LIST(struct ir_term) terms;
    int64_t constant;
};

/* Adds to `offset` what the getelementptr instruction `gep` adds to its first operand. */
void ir_add_gep_offset(struct arena *arena, LLVMValueRef gep, struct ir_offset *offset);

/* Finds the one pointer that `pointer` is derived from by getelementptr, phi and select.
 * Returns NULL if there are several. */
LLVMValueRef ir_underlying_pointer(struct arena *arena, LLVMValueRef pointer);

/* Lists `pointer` and each pointer derived from it by getelementptr, phi and select. A
 * getelementptr or select comes after at least one of its operands. */
ir_values ir_derived_pointers(struct arena *arena, LLVMValueRef pointer);

/* Whether `pointer` is used other than to derive such pointers, to be compared, or to reach memory.
 * It may then turn up again where it cannot be followed. */
bool ir_escapes(LLVMValueRef pointer);

#endif
