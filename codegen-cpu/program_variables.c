/* Program-scope variables are the shared object's own, and each program loads its own copy.
 *
 * In C++ for OpenCL, Clang puts their constructors in a kernel that the application would have to
 * run. As an ordinary function, the system's loader runs it.
 */
#include "codegen-cpu/build.h"

void cpu_adopt_constructors(LLVMModuleRef module)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++)
        LLVMSetFunctionCallConv(LLVMGetOperand(LLVMGetOperand(entries, i), 1), LLVMCCallConv);
}

uint64_t cpu_program_variable_size(LLVMModuleRef module)
{
    uint64_t size = 0;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == IR_GLOBAL &&
            !LLVMIsDeclaration(global))
            size +=
                LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
    return size;
}
