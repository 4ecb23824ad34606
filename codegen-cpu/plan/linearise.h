/* The control flow of a region once its work-items run in lockstep. */
#ifndef IOC_CODEGEN_CPU_PLAN_LINEARISE_H
#define IOC_CODEGEN_CPU_PLAN_LINEARISE_H

#include "codegen-cpu/plan/cost.h"

/* A place that control can go: 2n is block n, and 2n + 1 is the test "is any lane left?" that
 * follows block n if that is the latch of a masked loop. */
typedef unsigned cpu_node;

static inline cpu_node cpu_block_node(const struct ir_block *block)
{
    return 2 * block->number;
}

static inline cpu_node cpu_repeat_node(const struct ir_loop *loop)
{
    return 2 * loop->latch->number + 1;
}

struct cpu_linear_block {
    /* The block whose lanes this one has. If it is the block itself, its mask is gathered from
     * the edges into it, or for the entry block given. */
    const struct ir_block *mask_owner;
    bool blends;         /* lanes can arrive by several edges, so its phis are selects */
    bool masked_loop;    /* it heads a loop that repeats while any lane is left in it */
    cpu_node skip;       /* where to go if no lane is on; 0 if it is run regardless */
    cpu_node next[2];    /* for each successor; the same for both if the branch is divergent */
    cpu_node after_loop; /* for a masked loop */
};

/* Returns an entry for each block, by number. */
struct cpu_linear_block *cpu_linearise(const struct cpu_costs *costs,
                                       const struct ir_shapes *shapes);
void cpu_describe_linear_order(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                               struct text *out);

#endif
