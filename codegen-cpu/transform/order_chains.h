#ifndef IOC_CODEGEN_CPU_TRANSFORM_ORDER_CHAINS_H
#define IOC_CODEGEN_CPU_TRANSFORM_ORDER_CHAINS_H

#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/build.h"

/* Reorders a block into this many groups of chains, if it has enough of them. */
void cpu_order_chains(struct cpu_build *build, const struct cpu_shapes *shapes,
                      LLVMBasicBlockRef block, unsigned groups);

#endif
