/* The cost model: what one vector of work-items asks of the processor, by the target's table. */
#ifndef IOC_CODEGEN_CPU_PLAN_COST_H
#define IOC_CODEGEN_CPU_PLAN_COST_H

#include "codegen-cpu/target.h"
#include "ir/analysis/shape.h"

enum {
    CPU_TRIPS = 32, /* assumed of each loop */
    CPU_MAX_FIELDS = 16,
    CPU_PIECE = 16 /* bytes that a lane moves at once from a place of its own, at least */
};

/* Whether it is a division or a root. */
bool cpu_divides(LLVMValueRef instruction);

/* For an access to one number of each work-item's own record, how many such would fill the record.
 * Returns 0 for any other access, or if that is more than CPU_MAX_FIELDS. */
unsigned cpu_record_length(const struct ir_shapes *shapes, LLVMValueRef access);

/* Whether an access is wide enough to go lane by lane, in pieces, where it cannot be whole vectors.
 */
bool cpu_is_record(LLVMValueRef access);

/* Whether neighbouring work-items are sure or likely to access neighbouring memory. */
bool cpu_is_dense(const struct ir_shapes *shapes, LLVMValueRef access);

/* Whether `instruction` is an access that is dense along y, and not along x. */
bool cpu_walks_column(const struct ir_shapes *along_x, const struct ir_shapes *along_y,
                      LLVMValueRef instruction);

/* Whether each trip of its innermost loop, if it has one, moves an access on to the next element.
 */
bool cpu_walks_along(const struct ir_shapes *shapes, LLVMValueRef access);
/* In bytes, either way. It is 0 if `loop` is NULL, and where it is not known. */
int64_t cpu_distance_per_trip(const struct ir_shapes *shapes, const struct ir_loop *loop,
                              LLVMValueRef access);
/* Whether each trip moves the work-items' own places in a buffer by at least so many bytes. */
bool cpu_jumps(const struct ir_shapes *shapes, const struct ir_loop *loop, LLVMValueRef access,
               int64_t least);
/* Whether it is an access whose lanes share a cache line, of which one work-item would use little.
 */
bool cpu_goes_down_columns(const struct ir_shapes *shapes, LLVMValueRef instruction);

/* Whether it is like `for (i = id; i < n; i += size)`, in which neighbours make nearly as many
 * trips. */
bool cpu_is_shared_walk(const struct ir_shapes *shapes, const struct ir_loop *loop);

/* How often a block is taken to run, for lack of its loops' counts. */
uint64_t cpu_weight_of(const struct ir_block *block);

unsigned cpu_cost_of_blocks(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                            unsigned first, unsigned last);
unsigned cpu_cost_of(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                     LLVMValueRef instruction);

/* The number of vector registers that hold `value` for one vector of work-items. */
unsigned cpu_registers_for(const struct ir_shapes *shapes, LLVMValueRef value);

/* Whether the source says that `block` is hardly ever entered, as with __builtin_expect. */
bool cpu_is_rare(const struct ir_block *block);

/* Roughly, the cycles from its operands to its result. */
unsigned cpu_latency_of(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                        LLVMValueRef instruction);

#endif
