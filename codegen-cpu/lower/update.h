/* The operations of atomic updates, as plain arithmetic. */
#ifndef IOC_CODEGEN_CPU_LOWER_UPDATE_H
#define IOC_CODEGEN_CPU_LOWER_UPDATE_H

#include "ir/llvm_helpers.h"

struct cpu_update;

/* Returns NULL for an exchange, and for operations that OpenCL lacks. */
const struct cpu_update *cpu_update_of(LLVMAtomicRMWBinOp operation);

LLVMValueRef cpu_update_apply(LLVMBuilderRef builder, const struct cpu_update *update,
                              LLVMValueRef old, LLVMValueRef operand);
/* The operand, or vector of them, that changes nothing. */
LLVMValueRef cpu_update_identity(const struct cpu_update *update, LLVMTypeRef type);
/* The same, but it leaves even -0.0 or a NaN as it is. */
LLVMValueRef cpu_update_neutral(const struct cpu_update *update, LLVMTypeRef type);
/* One operand with the effect of all in the vector, taken in any order. */
LLVMValueRef cpu_update_combine(LLVMBuilderRef builder, const struct cpu_update *update,
                                LLVMValueRef operands);

#endif
