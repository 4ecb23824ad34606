/* LLVM's linker stops at the first duplicate, names no file, and lets a declaration differ from its
 * definition, so the symbols are compared here first. */
#include "ir/link.h"

#include "ir/check.h"
#include "ir/llvm_helpers.h"
#include "ir/uniform_groups.h"

#include <llvm-c/Linker.h>

static bool is_exported(LLVMValueRef global)
{
    return global && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

static LLVMValueRef find_symbol(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMGetNamedGlobal(module, name);
}

/* Each module has its own copy of a named structure, so those are compared by their members. */
static bool same_type(LLVMTypeRef a, LLVMTypeRef b)
{
    if (a == b)
        return true;
    if (LLVMGetTypeKind(a) != LLVMGetTypeKind(b))
        return false;
    if (LLVMGetTypeKind(a) == LLVMArrayTypeKind)
        return LLVMGetArrayLength2(a) == LLVMGetArrayLength2(b) &&
               same_type(LLVMGetElementType(a), LLVMGetElementType(b));
    if (LLVMGetTypeKind(a) != LLVMStructTypeKind ||
        LLVMCountStructElementTypes(a) != LLVMCountStructElementTypes(b))
        return false;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(a); i++)
        if (!same_type(LLVMStructGetTypeAtIndex(a, i), LLVMStructGetTypeAtIndex(b, i)))
            return false;
    return true;
}

static bool are_compatible(LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMGetValueKind(a) != LLVMGetValueKind(b) || LLVMTypeOf(a) != LLVMTypeOf(b))
        return false;
    /* A variable's type follows its initialiser, and so may differ from its declaration's. */
    if (!LLVMIsAFunction(a))
        return true;
    if (LLVMCountParams(a) != LLVMCountParams(b))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(a); i++)
        if (!same_type(LLVMTypeOf(LLVMGetParam(a, i)), LLVMTypeOf(LLVMGetParam(b, i))))
            return false;
    return same_type(LLVMGetReturnType(LLVMGlobalGetValueType(a)),
                     LLVMGetReturnType(LLVMGlobalGetValueType(b)));
}

static void compare_symbol(struct arena *arena, LLVMValueRef symbol, const struct ir_unit *own,
                           const struct ir_unit *earlier, struct diag *diag)
{
    LLVMValueRef other = find_symbol(earlier->module, ir_name(symbol));
    if (!is_exported(symbol) || !is_exported(other))
        return;
    const char *name = ir_source_name(arena, symbol);
    bool is_duplicate = !LLVMIsDeclaration(symbol) && !LLVMIsDeclaration(other);
    /* A kernel's body is reported with the kernel. */
    if (is_duplicate && !ir_name_starts_with(symbol, IR_KERNEL_BODY_PREFIX))
        diag_error(diag, NOWHERE, "duplicate symbol '%s': it is defined in both '%s' and '%s'",
                   name, earlier->name, own->name);
    else if (!is_duplicate && !are_compatible(symbol, other))
        diag_error(diag, NOWHERE, "conflicting types for '%s' in '%s' and '%s'", name,
                   earlier->name, own->name);
}

static void compare_units(const struct ir_unit *own, const struct ir_unit *earlier,
                          struct diag *diag)
{
    struct arena arena = {0};
    IR_EACH_FUNCTION (function, own->module)
        compare_symbol(&arena, function, own, earlier, diag);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(own->module); variable;
         variable = LLVMGetNextGlobal(variable))
        compare_symbol(&arena, variable, own, earlier, diag);
    arena_free(&arena);
}

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(info);
    diag_error(diag, NOWHERE, "cannot link: %s", description);
    LLVMDisposeMessage(description);
}

/* By clLinkProgram's rules, if one input needs uniform work-groups then the whole program does. */
static void share_uniform_groups(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        if (ir_is_kernel(function) && ir_needs_uniform_groups(function)) {
            ir_require_uniform_groups(module);
            return;
        }
    }
}

LLVMModuleRef ir_link(const struct ir_unit *units, unsigned count, struct diag *diag)
{
    unsigned errors = diag->errors;
    for (unsigned i = 1; i < count; i++)
        for (unsigned k = 0; k < i; k++)
            compare_units(&units[i], &units[k], diag);

    LLVMModuleRef whole = units[0].module;
    LLVMContextRef context = LLVMGetModuleContext(whole);
    LLVMDiagnosticHandler handler = LLVMContextGetDiagnosticHandler(context);
    void *handler_data = LLVMContextGetDiagnosticContext(context);
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, diag);
    for (unsigned i = 1; i < count; i++) {
        if (diag->errors != errors)
            LLVMDisposeModule(units[i].module);
        else if (LLVMLinkModules2(whole, units[i].module))
            diag_error(diag, NOWHERE, "'%s' could not be linked", units[i].name);
    }
    LLVMContextSetDiagnosticHandler(context, handler, handler_data);
    if (diag->errors == errors) {
        share_uniform_groups(whole);
        return whole;
    }
    LLVMDisposeModule(whole);
    return NULL;
}
