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

void cpu_measure_program_variables(struct cpu_build *build)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == IR_GLOBAL &&
            !LLVMIsDeclaration(global))
            build->variable_size += LLVMABISizeOfType(LLVMGetModuleDataLayout(build->module),
                                                      LLVMGlobalGetValueType(global));
}
