/* The last steps to a slice and its listing. Each function appends to `result`, and returns false
 * after reporting to `diag`. */
#ifndef IOC_CODEGEN_CPU_EMIT_EMIT_H
#define IOC_CODEGEN_CPU_EMIT_EMIT_H

#include "codegen-cpu/cpu.h"
#include "support/diag.h"
#include "support/sources.h"

#include <llvm-c/TargetMachine.h>

/* Makes the shared object of a CPU slice. */
bool cpu_link_objects(const LLVMMemoryBufferRef *objects, unsigned count,
                      const struct cpu_options *options, struct text *result, struct diag *diag);

/* A batch's code as assembly, with the lines of the diagnostics' sources as comments. It leaves the
 * module as it is. */
bool cpu_emit_listing(LLVMModuleRef module, unsigned batch, LLVMTargetMachineRef target,
                      struct text *result, struct diag *diag);

#endif
