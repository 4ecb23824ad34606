/* Other compilers look for undefined names after they have optimised, so programs rely on it: a
 * header's spare function, or a branch on a constant, may call what nobody defines. A copy of the
 * program is optimised here to find the same, but only if some name is undefined.
 */
#include "ir/unreached.h"

#include "ir/llvm_helpers.h"
#include "ir/own_names.h"
#include "ir/passes.h"

#define TIDY "function(sroa,early-cse,sccp," IR_INSTCOMBINE ",simplifycfg)"

static ir_values find_undefined(struct arena *arena, LLVMModuleRef module,
                                bool (*is_missing)(LLVMValueRef))
{
    ir_values found = {0};
    IR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && is_missing(function) &&
            !ir_is_kernel(function))
            LIST_PUSH(arena, found, function);
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        if (LLVMIsDeclaration(v) && LLVMGetFirstUse(v))
            LIST_PUSH(arena, found, v);
    return found;
}

void ir_drop_unused_functions(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !ir_is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_run_on_module(module, "globaldce", NULL);
}

static LLVMModuleRef optimised_copy(LLVMModuleRef module)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    ir_hide_reserved_names(copy);
    ir_drop_unused_functions(copy);
    for (LLVMValueRef v = LLVMGetFirstGlobal(copy); v; v = LLVMGetNextGlobal(v))
        if (!LLVMIsDeclaration(v) && LLVMGetLinkage(v) != LLVMAppendingLinkage)
            LLVMSetLinkage(v, LLVMInternalLinkage);
    ir_run_on_module(copy, "globaldce," TIDY ",ipsccp,cgscc(inline," TIDY "),globaldce", NULL);
    return copy;
}

static void define(LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (!LLVMIsAFunction(global) && !LLVMTypeIsSized(type)) {
        /* Of an incomplete type, so that only its address is used. */
        LLVMReplaceAllUsesWith(global, LLVMConstNull(LLVMTypeOf(global)));
        LLVMDeleteGlobal(global);
        return;
    }
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (!LLVMIsAFunction(global)) {
        LLVMSetInitializer(global, LLVMConstNull(type));
        return;
    }
    LLVMContextRef context = ir_context(global);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, global, ""));
    if (LLVMGetTypeKind(LLVMGetReturnType(type)) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMConstNull(LLVMGetReturnType(type)));
    LLVMDisposeBuilder(builder);
    LLVMGlobalClearMetadata(global);
}

void ir_define_unreached(LLVMModuleRef module, bool (*is_missing)(LLVMValueRef function))
{
    struct arena arena = {0};
    ir_values undefined = find_undefined(&arena, module, is_missing);
    LLVMModuleRef copy = undefined.count ? optimised_copy(module) : NULL;
    for (unsigned i = 0; i < undefined.count; i++) {
        const char *name = ir_name(undefined.items[i]);
        if (!LLVMGetNamedFunction(copy, name) && !LLVMGetNamedGlobal(copy, name))
            define(undefined.items[i]);
    }
    if (copy)
        LLVMDisposeModule(copy);
    arena_free(&arena);
}
