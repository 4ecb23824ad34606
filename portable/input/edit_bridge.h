/* Edits that LLVM's C API lacks. */
#ifndef IOC_PORTABLE_INPUT_EDIT_BRIDGE_H
#define IOC_PORTABLE_INPUT_EDIT_BRIDGE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The IR is broken until the value's operands and users agree with the new type. */
void edit_bridge_set_type(LLVMValueRef value, LLVMTypeRef type);
/* Takes the function's type too, and drops attributes that do not suit it. */
void edit_bridge_set_callee(LLVMValueRef call, LLVMValueRef function);
/* Copies linkage, convention, metadata and those attributes that suit `to`, and moves the body. */
void edit_bridge_take_over(LLVMValueRef to, LLVMValueRef from);
void edit_bridge_erase_named_metadata(LLVMNamedMDNodeRef node);
/* Reads bitcode, but for the functions that no kernel or variable reaches. Returns NULL after
 * setting `why`, which the caller owns. */
LLVMModuleRef edit_bridge_read_used(LLVMMemoryBufferRef bitcode, LLVMContextRef context,
                                    char **why);

#ifdef __cplusplus
}
#endif

#endif
