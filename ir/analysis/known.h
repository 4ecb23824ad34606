/* Arguments whose values are worth building code for. */
#ifndef IOC_IR_ANALYSIS_KNOWN_H
#define IOC_IR_ANALYSIS_KNOWN_H

#include "container/cpu_abi.h"
#include "ir/llvm_helpers.h"

/* Values of one kernel's arguments. */
struct ir_known {
    const char *kernel;
    uint8_t values[CPU_MOST_MARKED]; /* 0 for one that is not known */
};
typedef LIST(struct ir_known) ir_knowns;

/* Whether an integer is a few steps from the limit of a loop's counter. */
bool ir_bounds_loop(LLVMValueRef value);

#endif
