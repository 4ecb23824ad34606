#ifndef IOC_CODEGEN_CPU_REGIONS_INTERLEAVE_H
#define IOC_CODEGEN_CPU_REGIONS_INTERLEAVE_H

#include "codegen-cpu/build.h"

/* Replaces the alloca `array` with copy number `index` of `copies` that are interleaved from
 * `memory` on. Returns false, having changed nothing, if the array's uses do not allow it. */
bool cpu_interleave(struct cpu_build *build, LLVMValueRef array, LLVMValueRef memory,
                    LLVMValueRef index, LLVMValueRef copies);

#endif
