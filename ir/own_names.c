#include "ir/own_names.h"

#include "ir/check.h"
#include "ir/llvm_helpers.h"

#include <string.h>

/* On a definition, the attribute would stop LLVM from inferring anything from its body. */
void ir_disown_c_library(LLVMModuleRef module)
{
    LLVMAttributeRef attribute = ir_attribute(LLVMGetModuleContext(module), "nobuiltin", 0);
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function)) {
            IR_EACH_USE (use, function)
                if (LLVMIsACallInst(LLVMGetUser(use)))
                    LLVMAddCallSiteAttribute(LLVMGetUser(use), IR_FUNCTION, attribute);
        } else if (!ir_name_starts_with(function, "_Z") && !LLVMGetIntrinsicID(function)) {
            LLVMAddAttributeAtIndex(function, IR_FUNCTION, attribute);
        }
    }
}

void ir_hide_name(LLVMValueRef global)
{
    struct text name = {0};
    text_format(&name, IR_OWN_PREFIX "%s", ir_name(global));
    LLVMSetValueName2(global, name.bytes, name.length);
    text_free(&name);
}

void ir_free_name(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    LLVMValueRef holder = function ? function : LLVMGetNamedGlobal(module, name);
    if (holder)
        ir_hide_name(holder);
}

const char *ir_shown_name(const char *name)
{
    size_t length = strlen(IR_OWN_PREFIX);
    return strncmp(name, IR_OWN_PREFIX, length) == 0 ? name + length : name;
}

/* A variable in a function is named `function.variable`, and a function may be named `llvm`. */
static bool is_reserved(LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAppendingLinkage ||
        ir_name_starts_with(global, IR_KERNEL_BODY_PREFIX))
        return false;
    return ir_name_starts_with(global, "_Z") || ir_name_starts_with(global, "__") ||
           ir_name_starts_with(global, "llvm.") || strcmp(ir_name(global), "printf") == 0;
}

void ir_hide_reserved_names(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        if (!ir_is_kernel(function) && is_reserved(function))
            ir_hide_name(function);
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        if (is_reserved(v))
            ir_hide_name(v);
}

/* A back end may name functions after a kernel: its name, a dot and more. */
void ir_hide_kernel_names(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (kernel, module)
        if (ir_is_kernel(kernel) && (is_reserved(kernel) || strcmp(ir_name(kernel), "llvm") == 0))
            ir_hide_name(kernel);
}

void ir_show_kernel_names(LLVMModuleRef module)
{
    struct arena arena = {0};
    IR_EACH_FUNCTION (kernel, module) {
        if (!ir_is_kernel(kernel) || !ir_name_starts_with(kernel, IR_OWN_PREFIX))
            continue;
        const char *name = arena_strdup(&arena, ir_shown_name(ir_name(kernel)));
        ir_free_name(module, name);
        LLVMSetValueName2(kernel, name, strlen(name));
    }
    arena_free(&arena);
}
