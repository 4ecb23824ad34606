#ifndef IOC_PORTABLE_SPIR_LEGALISE_H
#define IOC_PORTABLE_SPIR_LEGALISE_H

#include "ir/llvm_helpers.h"

/* Rewrites the instructions and intrinsics of `function` that came after LLVM 3.2, or that SPIR
 * forbids. What has no equivalent is left for the conversion to refuse. */
void spir_legalise(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function);

#endif
