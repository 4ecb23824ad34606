/* Make each kernel one function.
 *
 * A call on these processors needs a stack in memory and raises the register count of the whole
 * kernel, so even the library's cold paths are inlined.
 */
#include "codegen-gpu/amd/passes.h"
#include "ir/passes.h"

#include <string.h>

static void mark_for_inlining(LLVMValueRef function)
{
    unsigned no_inline = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
    IR_EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), IR_FUNCTION, no_inline);
    ir_remove_attribute(function, IR_FUNCTION, "optnone");
    ir_remove_attribute(function, IR_FUNCTION, "noinline");
    ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    if (ir_is_kernel(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* `restrict` would let LLVM assume that a barrier leaves the memory unchanged, although other
     * work-items write it through the same parameter. */
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        ir_remove_attribute(function, i + 1, "noalias");
}

void amd_inline_calls(struct amd_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function))
            mark_for_inlining(function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(build->module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (!LLVMIsDeclaration(variable) && !ir_name_starts_with(variable, "llvm."))
            LLVMSetLinkage(variable, LLVMInternalLinkage);

    ir_run_on_module(build->module,
                     "globaldce,function(lower-expect,sroa),always-inline,"
                     "function(sroa,instsimplify,dce),globaldce",
                     NULL);
}
