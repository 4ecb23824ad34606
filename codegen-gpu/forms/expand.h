/* LLVM's C API cannot turn a constant expression into instructions. */
#ifndef IOC_CODEGEN_GPU_FORMS_EXPAND_H
#define IOC_CODEGEN_GPU_FORMS_EXPAND_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Afterwards, wherever the function uses the variable, it is an instruction's own operand. */
void gpu_expand_constants(LLVMValueRef function, LLVMValueRef variable);

#ifdef __cplusplus
}
#endif

#endif
