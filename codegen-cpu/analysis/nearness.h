/* A guess at whether the lanes of a gather will be close together in memory. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_NEARNESS_H
#define IOC_CODEGEN_CPU_ANALYSIS_NEARNESS_H

#include "ir/analysis/shape.h"

/* Whether each lane is likely to access an element at or just after that of the lane before it. */
bool cpu_lanes_are_near(const struct ir_shapes *shapes, LLVMValueRef access);

#endif
