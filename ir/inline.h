/* Preparing a module for LLVM's `always-inline` pass. */
#ifndef IOC_IR_INLINE_H
#define IOC_IR_INLINE_H

#include "ir/llvm_helpers.h"

/* Takes a definition. It is inlined everywhere, whatever the source asks, unless it `stays`. */
void ir_mark_for_inlining(LLVMValueRef function, bool stays);

/* Lets LLVM see that nothing outside the module uses its variables. */
void ir_internalise_variables(LLVMModuleRef module);

#endif
