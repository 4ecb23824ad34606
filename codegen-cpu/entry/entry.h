/* From regions to entry points, and the descriptors that the runtime finds them by. */
#ifndef IOC_CODEGEN_CPU_ENTRY_ENTRY_H
#define IOC_CODEGEN_CPU_ENTRY_ENTRY_H

#include "codegen-cpu/state.h"

void cpu_make_entry(struct cpu_build *build, struct cpu_form *form);
void cpu_export_kernels(struct cpu_build *build);

/* The bytes of scratch memory that a form needs whatever the size of the group. */
uint64_t cpu_fixed_scratch_size(const struct cpu_form *form);

/* Whether the runtime may give the kernel any box of groups. See CPU_KERNEL_PREFERS_PATCHES. */
bool cpu_prefers_patches(const struct cpu_schedule *schedule);

#endif
