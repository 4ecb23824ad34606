/* How large a function would be with all its calls inlined. */
#ifndef IOC_IR_EXTENT_H
#define IOC_IR_EXTENT_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

/* Sums that could overflow an integer are doubles. */
struct ir_extent {
    double instructions;
    double calls, outside_calls; /* of definitions, and of anything else but intrinsics */
    double private_bytes;        /* along the calls that need most */
    unsigned depth;
};

/* `known` starts empty, and keeps the extent of each function that has been measured. */
const struct ir_extent *ir_measure(struct map *known, LLVMValueRef function);

/* In bytes, even of an array that is too large for LLVM to count. */
double ir_size_of_type(LLVMModuleRef module, LLVMTypeRef type);

#endif
