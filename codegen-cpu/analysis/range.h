/* Bounds on integers in an item function, for launches that the vector path accepts. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_RANGE_H
#define IOC_CODEGEN_CPU_ANALYSIS_RANGE_H

#include "ir/build.h"

/* Both ends are included. The integer is read as signed. */
struct cpu_range {
    int64_t low, high;
};

/* Holds for every lane, also one that is switched off, so it makes no use of `nsw` or `nuw`. */
struct cpu_range cpu_range_of(LLVMValueRef value);

#endif
