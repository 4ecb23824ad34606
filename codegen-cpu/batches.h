#ifndef IOC_CODEGEN_CPU_BATCHES_H
#define IOC_CODEGEN_CPU_BATCHES_H

#include "support/arena.h"

#include <llvm-c/Types.h>

/* Kernels that are neighbours in the module, and become one object file. */
struct cpu_batch {
    unsigned number;
    unsigned first_kernel, end_kernel;
    uint64_t size; /* in instructions, before optimisation */
};

typedef LIST(struct cpu_batch) cpu_batches;

/* Also drops the functions that no kernel uses. There is at least one batch. */
cpu_batches cpu_plan_batches(LLVMModuleRef module, struct arena *arena);

/* The pass that drops the other batches' kernels. */
struct cpu_build;
void cpu_keep_batch(struct cpu_build *build);

#endif
