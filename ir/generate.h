/* LLVM's code generator. Each returns a file that the caller owns, or NULL after reporting to
 * `diag`. */
#ifndef IOC_IR_GENERATE_H
#define IOC_IR_GENERATE_H

#include "support/diag.h"

#include <llvm-c/TargetMachine.h>

LLVMMemoryBufferRef ir_generate(LLVMModuleRef module, LLVMTargetMachineRef target,
                                LLVMCodeGenFileType type, struct diag *diag);

/* Leaves the module fit only to be disposed of. Its assembly is for people to read: see
 * machine_lines.h. */
LLVMMemoryBufferRef ir_generate_for_cpu(LLVMModuleRef module, LLVMTargetMachineRef target,
                                        LLVMCodeGenFileType type, struct diag *diag);

#endif
