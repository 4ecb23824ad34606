#include "ir/inline.h"

#include <string.h>

void ir_mark_for_inlining(LLVMValueRef function, bool stays)
{
    unsigned no_inline = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
    IR_EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), IR_FUNCTION, no_inline);
    ir_remove_attribute(function, IR_FUNCTION, "optnone");
    ir_remove_attribute(function, IR_FUNCTION, stays ? "alwaysinline" : "noinline");
    ir_add_attribute(function, IR_FUNCTION, stays ? "noinline" : "alwaysinline", 0);
    if (ir_is_kernel(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* `restrict` would let LLVM assume that a barrier leaves the memory unchanged, although other
     * work-items write it through the same parameter. */
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        ir_remove_attribute(function, i + 1, "noalias");
}

void ir_internalise_variables(LLVMModuleRef module)
{
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (!LLVMIsDeclaration(variable) && !ir_name_starts_with(variable, "llvm."))
            LLVMSetLinkage(variable, LLVMInternalLinkage);
}
