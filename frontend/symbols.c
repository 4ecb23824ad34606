#include "frontend/symbols.h"

#include "ir/llvm_helpers.h"
#include "ir/own_names.h"
#include "ir/passes.h"

static const char *const lists[] = {"llvm.used", "llvm.compiler.used", "llvm.global.annotations",
                                    "llvm.global_dtors"};

/* An annotation's result, if it has one, is its first operand. */
static void drop_annotations(struct arena *arena, LLVMValueRef function)
{
    if (!ir_name_starts_with(function, "llvm.var.annotation") &&
        !ir_name_starts_with(function, "llvm.ptr.annotation") &&
        !ir_name_starts_with(function, "llvm.annotation"))
        return;
    ir_values calls = ir_users(arena, function);
    for (unsigned i = 0; i < calls.count; i++) {
        if (LLVMGetFirstUse(calls.items[i]))
            LLVMReplaceAllUsesWith(calls.items[i], LLVMGetOperand(calls.items[i], 0));
        LLVMInstructionEraseFromParent(calls.items[i]);
    }
}

void frontend_make_symbols_plain(LLVMModuleRef module)
{
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (LLVMGetNamedGlobal(module, lists[i]))
            LLVMDeleteGlobal(LLVMGetNamedGlobal(module, lists[i]));
    for (LLVMValueRef a = LLVMGetFirstGlobalAlias(module); a; a = LLVMGetNextGlobalAlias(a)) {
        LLVMReplaceAllUsesWith(a, LLVMAliasGetAliasee(a));
        LLVMSetLinkage(a, LLVMInternalLinkage);
    }
    /* The C API cannot delete an alias. */
    if (LLVMGetFirstGlobalAlias(module))
        ir_run_on_module(module, "globaldce", NULL);
    struct arena arena = {0};
    IR_EACH_FUNCTION (function, module) {
        drop_annotations(&arena, function);
        LLVMSetSection(function, "");
    }
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v)) {
        LLVMSetSection(v, "");
        /* A variable of a function that is named `llvm`, which no output could hold. */
        if (ir_name_starts_with(v, "llvm.") && LLVMGetLinkage(v) != LLVMAppendingLinkage)
            ir_hide_name(v);
    }
    arena_free(&arena);
}
