#ifndef IOC_CODEGEN_CPU_BARRIERS_H
#define IOC_CODEGEN_CPU_BARRIERS_H

#include "codegen-cpu/build.h"
#include "ir/cfg.h"
#include "support/map.h"

typedef LIST(LLVMBasicBlockRef) cpu_block_list;

/* Makes each barrier the start of a block with one predecessor, and lists those blocks. */
cpu_block_list cpu_isolate_barriers(struct cpu_build *build, LLVMValueRef function);
bool cpu_starts_with_barrier(LLVMBasicBlockRef block);

/* Extends `blocks` with all that can be reached from them, and enters each in `seen`.
 * Unless `through_barriers` is set, it stops short of any block that starts with a barrier. */
void cpu_add_reachable(struct map *seen, cpu_block_list *blocks, bool through_barriers);

/* Needs no canonical form. */
bool cpu_is_in_loop(struct arena *arena, LLVMValueRef instruction);

/* Builds a CPU_BARRIER or CPU_SUB_GROUP_BARRIER at the builder's position. */
void cpu_call_barrier(struct cpu_build *build, const char *name);

/* Adds barriers where many regions would otherwise each get a copy of the code that follows.
 * Expects isolated barriers, and leaves the new ones to be isolated. */
void cpu_limit_region_overlap(struct cpu_build *build, LLVMValueRef function);

/* Adds barriers at the head and the exits of each loop that has one. The loop's own test is then in
 * a region by itself, and runs once for the group. */
void cpu_fence_loops(struct cpu_build *build, LLVMValueRef function);

bool cpu_has_barrier(const struct ir_cfg *cfg, const struct ir_loop *loop);

#endif
