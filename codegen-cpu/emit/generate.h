/* LLVM's code generator. */
#ifndef IOC_CODEGEN_CPU_EMIT_GENERATE_H
#define IOC_CODEGEN_CPU_EMIT_GENERATE_H

#include "support/diag.h"

#include <llvm-c/TargetMachine.h>

/* Returns an object or assembly file that the caller owns, or NULL after reporting to `diag`. */
LLVMMemoryBufferRef cpu_generate(LLVMModuleRef module, LLVMTargetMachineRef target,
                                 LLVMCodeGenFileType type, struct diag *diag);

#endif
