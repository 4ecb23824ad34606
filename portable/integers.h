/* LLVM's intrinsics on integers as plain arithmetic, for the writers whose formats lack them. */
#ifndef IOC_PORTABLE_INTEGERS_H
#define IOC_PORTABLE_INTEGERS_H

#include "ir/llvm_helpers.h"

/* Returns the replacement for `call`, or NULL. That of llvm.cttz is a call of llvm.ctpop. */
LLVMValueRef portable_expand_integers(LLVMBuilderRef builder, LLVMValueRef call);

/* Such a call needs the upper half of the product, which each format has its own way to get. */
bool portable_is_checked_product(LLVMValueRef call);
LLVMValueRef portable_check_product(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef high);

#endif
