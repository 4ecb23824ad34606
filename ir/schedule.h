/* When values are ready, if each instruction waits only for its operands. */
#ifndef IOC_IR_SCHEDULE_H
#define IOC_IR_SCHEDULE_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

/* Returns 0 for a value that was not scheduled. */
unsigned ir_ready_time(const struct map *ready, LLVMValueRef value);

/* Returns when the result is ready, and enters that in `ready`. */
unsigned ir_schedule(struct map *ready, LLVMValueRef instruction, unsigned latency);

#endif
