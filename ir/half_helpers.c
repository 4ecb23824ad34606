/* Without F16C, LLVM does all `half` arithmetic through calls to the C compiler's support library,
 * and even with it, the conversion from double. An application need not have that library loaded,
 * so each binary carries its own. Nothing refers to them until code generation.
 */
#include "ir/half_helpers.h"

#include "ir/llvm_helpers.h"

#include <string.h>

static const struct helper {
    const char *name;
    const char *builtin; /* in builtins/library/half_maths.cl */
    LLVMTypeRef (*parameter)(LLVMContextRef);
} helpers[] = {
    {"__extendhfsf2", "_Z15__ioc_from_halff", LLVMFloatTypeInContext},
    {"__truncsfhf2", "_Z13__ioc_to_halff", LLVMFloatTypeInContext},
    {"__truncdfhf2", "_Z13__ioc_to_halfd", LLVMDoubleTypeInContext},
};

bool ir_names_half_helper(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (strncmp(text, helpers[i].name, strlen(helpers[i].name)) == 0)
            return true;
    return false;
}

static bool is_half(LLVMValueRef value)
{
    return LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(value))) == LLVMHalfTypeKind;
}

static bool involves_half(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_half(LLVMGetOperand(instruction, (unsigned)i)))
            return true;
    return false;
}

static bool uses_half(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (is_half(instruction) || involves_half(instruction))
                    return true;
    return false;
}

static LLVMValueRef define(LLVMModuleRef module, const struct helper *helper)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef parameter = helper->parameter(context);
    LLVMTypeRef type = LLVMFunctionType(LLVMFloatTypeInContext(context), &parameter, 1, false);
    LLVMValueRef builtin = LLVMAddFunction(module, helper->builtin, type);
    LLVMValueRef function = LLVMAddFunction(module, helper->name, type);
    LLVMValueRef x = LLVMGetParam(function, 0);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef call = ir_call(builder, builtin, &x, 1);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    LLVMBuildRet(builder, call);
    LLVMDisposeBuilder(builder);
    return function;
}

void ir_define_half_helpers(LLVMModuleRef module)
{
    if (!uses_half(module))
        return;
    LLVMValueRef functions[COUNT_OF(helpers)];
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        functions[i] = define(module, &helpers[i]);

    /* The program's own `used` attributes are in llvm.compiler.used. */
    LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(functions[0]), functions, COUNT_OF(functions));
    LLVMValueRef used = LLVMAddGlobal(module, LLVMTypeOf(list), "llvm.used");
    LLVMSetInitializer(used, list);
    LLVMSetLinkage(used, LLVMAppendingLinkage);
    LLVMSetSection(used, "llvm.metadata");
}
