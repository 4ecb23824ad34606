/* From the IR that cpu_lower_module gives to machine code. Each function leaves the module as it
 * is, appends to `result`, and returns false after reporting to `diag`. */
#ifndef IOC_CODEGEN_CPU_EMIT_EMIT_H
#define IOC_CODEGEN_CPU_EMIT_EMIT_H

#include "support/diag.h"
#include "support/sources.h"

#include <llvm-c/TargetMachine.h>

/* The shared object of a CPU slice. */
bool cpu_emit_shared_object(LLVMModuleRef module, LLVMTargetMachineRef target, bool debug_info,
                            struct text *result, struct diag *diag);

/* The same code as assembly, with the lines of `sources` as comments. */
bool cpu_emit_listing(LLVMModuleRef module, LLVMTargetMachineRef target,
                      const struct sources *sources, struct text *result, struct diag *diag);

#endif
