/* LLVM's code generator. */
#ifndef IOC_IR_GENERATE_H
#define IOC_IR_GENERATE_H

#include "support/diag.h"

#include <llvm-c/TargetMachine.h>

/* Returns an object or assembly file that the caller owns, or NULL after reporting to `diag`. */
LLVMMemoryBufferRef ir_generate(LLVMModuleRef module, LLVMTargetMachineRef target,
                                LLVMCodeGenFileType type, struct diag *diag);
/* The same, but it leaves the module fit only to be disposed of. */
LLVMMemoryBufferRef ir_generate_in_place(LLVMModuleRef module, LLVMTargetMachineRef target,
                                         LLVMCodeGenFileType type, struct diag *diag);
/* As that, for assembly that people will read: see machine_lines.h. */
LLVMMemoryBufferRef ir_generate_listing(LLVMModuleRef module, LLVMTargetMachineRef target,
                                        struct diag *diag);

#endif
