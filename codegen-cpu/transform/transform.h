/* Rewrites of scalar code that carry out a kernel's schedule. */
#ifndef IOC_CODEGEN_CPU_TRANSFORM_TRANSFORM_H
#define IOC_CODEGEN_CPU_TRANSFORM_TRANSFORM_H

#include "codegen-cpu/state.h"

void cpu_fork_bundle(struct cpu_build *build, struct cpu_kernel_state *kernel);
void cpu_fork_variants(struct cpu_build *build);
void cpu_fork_forms(struct cpu_build *build, struct cpu_kernel_state *kernel);
void cpu_tune_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel);

void cpu_cut_into_strips(struct cpu_build *build, struct cpu_form *form);
void cpu_outline_retry_loops(struct cpu_build *build, struct cpu_form *form);
void cpu_count_pointer_walks(struct cpu_build *build, struct cpu_form *form);
void cpu_merge_stores(struct cpu_build *build, struct cpu_form *form);
void cpu_merge_loads(struct cpu_build *build, struct cpu_form *form);
void cpu_share_counters(struct cpu_build *build, struct cpu_form *form);
void cpu_find_line_starts(struct cpu_build *build, struct cpu_form *form);
void cpu_order_chains(struct cpu_build *build, struct cpu_form *form);
void cpu_prefetch(struct cpu_build *build, struct cpu_form *form);

/* Makes a bundle's item function do the work of all its groups. */
void cpu_jam_groups(struct cpu_build *build, struct cpu_form *bundle);

/* Makes a widened region also run the `rows` - 1 rows after its own. Returns false, with the
 * function's meaning unchanged, if they cannot run in lockstep. */
bool cpu_jam_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows);

/* Builds a prefetch of what is `lead` bytes past `address`. */
void cpu_prefetch_ahead(struct cpu_build *build, LLVMValueRef address, int64_t lead);

#endif
