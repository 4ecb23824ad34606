/* Bounds on integers, given those of the ids. */
#ifndef IOC_IR_ANALYSIS_RANGE_H
#define IOC_IR_ANALYSIS_RANGE_H

#include "ir/analysis/facts.h"

/* Both ends are included. The integer is read as signed. */
struct ir_range {
    int64_t low, high;
};

/* Holds for every lane, also one that is switched off, so it makes no use of `nsw` or `nuw`. */
struct ir_range ir_range_of(const struct ir_facts *facts, LLVMValueRef value);

#endif
