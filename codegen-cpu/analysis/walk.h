/* How an address moves from one trip of a loop to the next. The answers guide choices for speed,
 * and ignore wrapping. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_WALK_H
#define IOC_CODEGEN_CPU_ANALYSIS_WALK_H

#include "codegen-cpu/analysis/shape.h"

/* It moves by an amount that is the same on each trip, but not a constant: a row length, say. */
#define CPU_STEP_FAR INT64_MAX
#define CPU_STEP_UNKNOWN INT64_MIN

/* Returns what a trip adds to an integer or pointer, or one of the above. */
int64_t cpu_walk_step(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                      LLVMValueRef value);

/* Whether each trip of its innermost loop, if it has one, moves an access on to the next element.
 */
bool cpu_walks_along(const struct cpu_shapes *shapes, LLVMValueRef access);

#endif
