/* What code does that other work-items can see, or that lets it see them. */
#ifndef IOC_IR_ANALYSIS_EFFECTS_H
#define IOC_IR_ANALYSIS_EFFECTS_H

#include "ir/cfg.h"

/* The pointers through which an instruction reads and writes. A call that may touch memory is taken
 * to do both through each of its pointers. */
struct ir_footprint {
    ir_values reads, writes;
};
struct ir_footprint ir_footprint_of(struct arena *arena, LLVMValueRef instruction);

/* Whether each work-item must run `instruction` for itself, even with uniform operands. */
bool ir_runs_per_lane(LLVMValueRef instruction);

/* Whether loads and stores may be moved past it, as far as order goes. */
bool ir_lets_accesses_pass(LLVMValueRef instruction);

/* Whether it is a fence, or an access that can order plain ones. A volatile access counts, since
 * OpenCL C 1.x has nothing else. */
bool ir_synchronises(LLVMValueRef instruction);
bool ir_function_synchronises(LLVMValueRef function);

/* Whether its result may be a value that another work-item has just written: it is an atomic or
 * volatile read of memory that is not private, and it is used. */
bool ir_watches(LLVMValueRef instruction);

/* Returns an instruction with which `loop` may wait for another work-item, or NULL if the loop is
 * sure to end without the help of any, in whatever order they run. See waits.c. */
LLVMValueRef ir_find_wait(struct arena *arena, const struct ir_cfg *cfg,
                          const struct ir_loop *loop);

#endif
