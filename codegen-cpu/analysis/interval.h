/* Code that works out, before a region runs, the least and the most that a value will be in it. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_INTERVAL_H
#define IOC_CODEGEN_CPU_ANALYSIS_INTERVAL_H

#include "codegen-cpu/analysis/shape.h"
#include "ir/clone.h"

/* Of 64-bit values. Modulo 2^32, the first lane's 32-bit value is one of those between them. */
struct cpu_interval {
    LLVMValueRef low, high;
};

/* `cloner` leads from the region to the function being written. These return NULL, or an interval
 * of NULLs, for what they cannot follow, and may leave dead code. */

/* Repeats a uniform or strided value that follows from the parameters alone. */
LLVMValueRef cpu_foresee(const struct cpu_shapes *shapes, struct ir_cloner *cloner,
                         LLVMValueRef value);

/* For a sum of such values and of loop counters, times constants. */
struct cpu_interval cpu_interval_of(const struct cpu_shapes *shapes, struct ir_cloner *cloner,
                                    LLVMValueRef value);

bool cpu_is_signed(LLVMIntPredicate predicate);

#endif
