#ifndef IOC_CODEGEN_CPU_REGIONS_BARRIERS_H
#define IOC_CODEGEN_CPU_REGIONS_BARRIERS_H

#include "codegen-cpu/state.h"
#include "ir/analysis/shape.h"
#include "support/map.h"

typedef LIST(LLVMBasicBlockRef) cpu_block_list;

/* Makes each barrier the start of a block with one predecessor, and lists those blocks in the order
 * of their kinds. */
cpu_block_list cpu_isolate_barriers(struct cpu_build *build, LLVMValueRef function);
bool cpu_starts_with_barrier(LLVMBasicBlockRef block);

/* Extends `blocks` with all that can be reached from them, and enters each in `seen`.
 * Unless `through_barriers` is set, it stops short of any block that starts with a barrier. */
void cpu_add_reachable(struct map *seen, cpu_block_list *blocks, bool through_barriers);

/* Needs no canonical form. */
bool cpu_is_in_loop(struct arena *arena, LLVMValueRef instruction);

/* Builds a call that LLVM neither copies into branches nor moves accesses past. `result` may be
 * NULL. */
LLVMValueRef cpu_call_together(struct cpu_build *build, const char *name, LLVMTypeRef result,
                               LLVMValueRef *args, unsigned count);
/* Builds a barrier at the builder's position. */
void cpu_call_barrier(struct cpu_build *build, enum cpu_barrier kind);
void cpu_add_barrier_before(struct cpu_build *build, LLVMValueRef instruction,
                            enum cpu_barrier kind);
enum cpu_barrier cpu_barrier_kind(LLVMValueRef barrier);
/* Whether it is a barrier for the whole group, as the source or cpu_call_barrier() spells one. */
bool cpu_is_group_barrier(LLVMValueRef instruction);

/* Whether a work-item may wait, in a loop with no barrier of the group's, for another to go on.
 * Given `shapes`, a loop that the whole group enters and leaves together does not count. */
bool cpu_may_wait_within_group(struct arena *arena, const struct ir_cfg *cfg,
                               const struct ir_block_shape *shapes);

/* Builds what tells the entry point that a work-item of `region` goes on to region `number`. */
void cpu_announce(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef region,
                  LLVMValueRef number);

bool cpu_has_barrier(const struct ir_cfg *cfg, const struct ir_loop *loop);

/* rejoin.c. The second sorts what cpu_isolate_barriers() gave. */
void cpu_rejoin_after_trips(struct cpu_build *build, LLVMValueRef item);
void cpu_order_for_rejoining(struct cpu_build *build, LLVMValueRef item, cpu_block_list barriers);

#endif
