/* The last details of the instruction set, once the regions are inlined into their loops. */
#ifndef IOC_CODEGEN_CPU_FINISH_FINISH_H
#define IOC_CODEGEN_CPU_FINISH_FINISH_H

#include "codegen-cpu/state.h"

void cpu_inline_regions(struct cpu_build *build);
void cpu_lower_maths(struct cpu_build *build);
void cpu_guard_signalling_nans(struct cpu_build *build);
void cpu_fence_unsigned_comparisons(struct cpu_build *build);
void cpu_flush_denormals(struct cpu_build *build, struct cpu_form *form);

/* For each of a form's `functions`. */
void cpu_lower_local_atomics(struct cpu_build *build, const struct cpu_form *form,
                             LLVMValueRef function);
void cpu_clean_up(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function);
void cpu_stream_stores(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function);
void cpu_lower_single_lane_stores(struct cpu_build *build, const struct cpu_form *form,
                                  LLVMValueRef function);
void cpu_widen_masks(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function);
void cpu_order_sums(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function);

/* fence.c: for whole registers of 32-bit or 64-bit integers, at the builder's position. */
bool cpu_can_fence(const struct cpu_build *build, LLVMTypeRef type);
LLVMValueRef cpu_fence(const struct cpu_build *build, LLVMValueRef value);

/* Marks a vector store for cpu_stream_stores(), if it fills whole registers. */
void cpu_mark_for_streaming(const struct cpu_build *build, LLVMValueRef store);

#endif
