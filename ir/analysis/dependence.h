/* What follows from some values, through operands and through branches, but not through memory. */
#ifndef IOC_IR_ANALYSIS_DEPENDENCE_H
#define IOC_IR_ANALYSIS_DEPENDENCE_H

#include "ir/cfg.h"

/* The blocks numbered from `start` up to `end`. Control comes in only at `start`, and leaves only
 * for `end`. */
struct ir_span {
    unsigned start, end;
};

/* The shortest span that holds `branch` and every block that it chooses between. */
struct ir_span ir_span_of_branch(const struct ir_cfg *cfg, const struct ir_block *branch);

struct ir_dependence {
    struct arena *arena;
    const struct ir_cfg *cfg;
    ir_values dependent;
    struct map is_dependent;
    bool *guarded;     /* by block: it is in the span of a dependent branch, after the start */
    bool may_not_join; /* some such span holds the function's end */
};

struct ir_dependence ir_dependence_start(struct arena *arena, const struct ir_cfg *cfg);

/* Marks `value` as dependent, and all that follows from it. */
void ir_depend(struct ir_dependence *self, LLVMValueRef value);
bool ir_depends(const struct ir_dependence *self, LLVMValueRef value);

#endif
