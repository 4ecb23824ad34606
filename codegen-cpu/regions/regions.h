/* From an item function to regions, which have no barrier and no array on the stack. */
#ifndef IOC_CODEGEN_CPU_REGIONS_REGIONS_H
#define IOC_CODEGEN_CPU_REGIONS_REGIONS_H

#include "codegen-cpu/state.h"

void cpu_expand_copies(struct cpu_build *build, struct cpu_form *form);
void cpu_scalarise(struct cpu_build *build, struct cpu_form *form);
void cpu_add_barriers(struct cpu_build *build, struct cpu_form *form);
void cpu_place_private_arrays(struct cpu_build *build, struct cpu_form *form);
void cpu_split_regions(struct cpu_build *build, struct cpu_form *form);

/* Replaces the alloca `array` with copy number `index` of `copies` that are interleaved from
 * `memory` on. Returns false, having changed nothing, if the array's uses do not allow it. */
bool cpu_interleave(struct cpu_build *build, LLVMValueRef array, LLVMValueRef memory,
                    LLVMValueRef index, LLVMValueRef copies);

/* The runtime's memory is aligned to CPU_ALIGNMENT. A variable that asks for more gets this many
 * bytes to spare, and finds its place among them as the kernel runs. */
unsigned cpu_slack_for(unsigned alignment);
LLVMValueRef cpu_align_in_slack(struct cpu_build *build, LLVMValueRef start, unsigned alignment);

#endif
