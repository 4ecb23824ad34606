/* The last steps to a slice. */
#ifndef IOC_CODEGEN_CPU_EMIT_EMIT_H
#define IOC_CODEGEN_CPU_EMIT_EMIT_H

#include "codegen-cpu/cpu.h"
#include "codegen-cpu/target.h"
#include "support/diag.h"

#include <llvm-c/TargetMachine.h>

/* Appends the shared object of a CPU slice. Returns false after reporting. */
bool cpu_link_objects(const LLVMMemoryBufferRef *objects, unsigned count,
                      const struct cpu_options *options, struct text *result, struct diag *diag);

/* Whether the C library of every such system has `name`. */
bool cpu_may_import(const struct cpu_system *system, const char *name);

struct cpu_shares {
    unsigned *of_function; /* for each that the module defines, in order */
    unsigned count;
    uint64_t sizes[CPU_MOST_SHARES]; /* in instructions */
};

/* If it makes several, it gives the module's symbols the linkage for that. */
struct cpu_shares cpu_divide_into_shares(LLVMModuleRef module, unsigned batch, unsigned most,
                                         struct arena *arena);

#endif
