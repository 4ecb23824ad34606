/* Write out what a value would be for another work-item, group or trip of a loop. */
#ifndef IOC_IR_ANALYSIS_EVALUATE_H
#define IOC_IR_ANALYSIS_EVALUATE_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

struct ir_evaluator {
    LLVMBuilderRef builder;
    /* What stands for a value. The caller enters those that differ, such as an id. */
    struct map values;
    /* If set, it is asked about the others first. NULL from it leaves a value to its operands. */
    LLVMValueRef (*substitute)(struct ir_evaluator *self, LLVMValueRef value);
    const void *data;
};

/* Builds the value at the builder's position, without flags and unable to trap, so that it can run
 * where the original would not. Returns NULL, and may leave dead code, unless it is arithmetic on
 * constants and on what has a substitute. */
LLVMValueRef ir_evaluate(struct ir_evaluator *self, LLVMValueRef value);

#endif
