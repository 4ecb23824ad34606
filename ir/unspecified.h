#ifndef IOC_IR_UNSPECIFIED_H
#define IOC_IR_UNSPECIFIED_H

#include "ir/llvm_helpers.h"

/* Keeps the values that OpenCL C leaves unspecified, but for quotients, from being undefined
 * behaviour in `function`. Run it before any optimiser. */
void ir_pin_unspecified(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function);

#endif
