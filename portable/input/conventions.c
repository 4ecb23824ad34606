/* Calling conventions, attributes and initialisers as the front end has them. */
#include "ir/uniform_groups.h"
#include "portable/input/reader.h"

#include <string.h>

static bool takes_pointer(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, i))) == LLVMPointerTypeKind)
            return true;
    return false;
}

static bool has_no_effects(LLVMValueRef function)
{
    LLVMAttributeRef memory = ir_get_attribute(function, IR_FUNCTION, "memory");
    return memory && !LLVMGetEnumAttributeValue(memory);
}

static void set_function(LLVMValueRef function)
{
    /* Some compilers called every built-in pure, even one that writes through a pointer. */
    bool is_builtin = LLVMIsDeclaration(function) && ir_name_starts_with(function, "_Z");
    bool falsely_pure = is_builtin && has_no_effects(function) && takes_pointer(function);
    if (falsely_pure)
        ir_remove_attribute(function, IR_FUNCTION, "memory");
    if (is_builtin && has_no_effects(function))
        ir_add_attribute(function, IR_FUNCTION, "willreturn", 0);
    /* SPIR 1.2 and SPIR-V do not mark the functions that may reach a barrier. */
    ir_add_attribute(function, IR_FUNCTION, "convergent", 0);
    ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
    if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);

    IR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call)
            LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
        if (call && falsely_pure)
            LLVMRemoveCallSiteEnumAttribute(
                call, IR_FUNCTION, LLVMGetEnumAttributeKindForName("memory", strlen("memory")));
    }
}

static void set_variable(LLVMValueRef variable)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    /* SPIR-V need not say this of constant memory, and printf's formats must be known. */
    if (space == IR_CONSTANT)
        LLVMSetGlobalConstant(variable, true);
    /* Local memory has no first value, though SPIR 1.2 gives it zeros. */
    if (space == IR_LOCAL) {
        LLVMSetInitializer(variable, LLVMGetUndef(LLVMGlobalGetValueType(variable)));
        LLVMSetLinkage(variable, LLVMInternalLinkage);
    }
}

void input_set_conventions(struct input_reader *reader)
{
    IR_EACH_FUNCTION (function, reader->module)
        if (!ir_name_starts_with(function, "llvm."))
            set_function(function);
    for (LLVMValueRef v = LLVMGetFirstGlobal(reader->module); v; v = LLVMGetNextGlobal(v))
        set_variable(v);
    if (input_is_spir(reader))
        ir_require_uniform_groups(reader->module);
}
