#include "ir/schedule.h"

unsigned ir_ready_time(const struct map *ready, LLVMValueRef value)
{
    const unsigned *time = map_get(ready, value);
    return time ? *time : 0;
}

unsigned ir_schedule(struct map *ready, LLVMValueRef instruction, unsigned latency)
{
    unsigned *time = ARENA_NEW(ready->arena, unsigned, 1);
    for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
        unsigned operand = ir_ready_time(ready, LLVMGetOperand(instruction, k));
        *time = operand > *time ? operand : *time;
    }
    *time += latency;
    map_put(ready, instruction, time);
    return *time;
}
