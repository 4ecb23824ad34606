/* Unroll-and-jam: make a function do the work of its neighbours along an axis, as well as its own.
 *
 * Each instruction that differs between them is repeated beside the original, and the rest serve
 * them all. Where a branch differs, each gets a copy of its whole span, and the copies run in turn.
 */
#ifndef IOC_IR_JAM_H
#define IOC_IR_JAM_H

#include "ir/analysis/dependence.h"
#include "ir/clone.h"

struct ir_guarded_span {
    ir_blocks blocks;        /* the first holds only its branch */
    LLVMValueRef gate;       /* the branch that leads in */
    LLVMBasicBlockRef after; /* where it leads out */
};

/* Set `differs`, in which every span must join, and leave the rest zero. */
struct ir_jam {
    struct ir_dependence differs;
    LIST(struct ir_guarded_span) spans;
};

void ir_jam_start(struct ir_jam *jam, LLVMBuilderRef builder);

/* Adds one copy's work, right after the original's. `cloner` maps the parameters that differ. */
void ir_jam_add_copy(struct ir_jam *jam, struct ir_cloner *cloner);

#endif
