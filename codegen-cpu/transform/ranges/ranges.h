/* Range splitting: cut a row of work-items into runs, in each of which some tests have one answer.
 *
 * The tests leave the region, and a function beside it tells the loop how long the run is. At
 * guards, a run either does the region's work or has none. At edges, it is in a stencil's interior.
 */
#ifndef IOC_CODEGEN_CPU_TRANSFORM_RANGES_RANGES_H
#define IOC_CODEGEN_CPU_TRANSFORM_RANGES_RANGES_H

#include "codegen-cpu/state.h"
#include "ir/analysis/evaluate.h"
#include "ir/analysis/shape.h"

void cpu_split_at_guards(struct cpu_build *build, struct cpu_form *form);
void cpu_split_at_edges(struct cpu_build *build, struct cpu_form *form);

/* The rest is for this folder. */

/* `moving PREDICATE limit`, where only the former changes from one work-item to the next. */
struct cpu_edge {
    LLVMIntPredicate predicate;
    LLVMValueRef moving, limit;
    int64_t stride;
};

/* For a comparison, or a minimum or maximum as the test of whether it gives `moving`. Returns false
 * for anything else. The stride may be only a guess. */
bool cpu_edge_of(const struct ir_shapes *shapes, LLVMValueRef instruction, struct cpu_edge *edge);

/* Builds, in 64 bits, how far `moving` can go its way before the answer may change or it wraps. */
LLVMValueRef cpu_distance_to_edge(LLVMBuilderRef builder, struct cpu_edge edge);

/* Builds the value that a uniform or strided one has in the first lane, if it follows from the
 * parameters alone. Otherwise returns NULL. */
LLVMValueRef cpu_foresee(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                         LLVMValueRef value);
struct ir_evaluator cpu_start_foreseeing(struct cpu_build *build, LLVMValueRef region,
                                         LLVMValueRef target);

/* Builds how many work-items, from the first lane on, get the answer `wanted` on every trip of the
 * region's loops. Returns NULL if that cannot be foreseen. */
LLVMValueRef cpu_run_before_edge(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                                 struct cpu_edge edge, bool wanted);

bool cpu_is_steady_division(const struct ir_shapes *shapes, LLVMValueRef instruction);

/* Rewrites such a division in terms of CPU_RUN_START, and builds with `to_room` the greatest length
 * of the run. Returns NULL, and leaves the division, if its operands cannot be foreseen. */
LLVMValueRef cpu_divide_once(struct cpu_build *build, const struct ir_shapes *shapes,
                             struct ir_evaluator *to_room, LLVMValueRef instruction);

#endif
