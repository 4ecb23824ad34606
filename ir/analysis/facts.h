/* Where the analyses keep what they have found, and learn of the work-item's ids.
 *
 * No analysis changes the IR. Whoever does must forget the function before asking about it again.
 */
#ifndef IOC_IR_ANALYSIS_FACTS_H
#define IOC_IR_ANALYSIS_FACTS_H

#include "ir/cfg.h"

/* How an id or size differs between the work-items of a group. */
enum ir_id_kind { // NOLINT(performance-enum-size): C has no other size
    IR_SAME_IN_GROUP,
    IR_SAME_IN_SUB_GROUP,
    IR_COUNTS, /* along its dimension */
    IR_COUNTS_THROUGH_ROWS,
    IR_UNPREDICTABLE
};

struct ir_id {
    enum ir_id_kind kind;
    int64_t most; /* of an integer; none is negative */
    unsigned dimension;
};

/* Set all but `known`, and leave that zero. */
struct ir_facts {
    struct arena *arena;
    /* Returns false unless `value` is an id or size. A back end has them as parameters or calls. */
    bool (*find_id)(LLVMValueRef value, struct ir_id *id);
    /* How far an id may count past its end, in lanes that are off. */
    unsigned overrun;
    struct map known; /* function to struct ir_function_facts */
};

/* Which work-items are compared. */
enum ir_axis {  // NOLINT(performance-enum-size): C has no other size
    IR_ALONG_X, /* these three are numbered as their dimensions */
    IR_ALONG_Y,
    IR_ALONG_Z,
    IR_WHOLE_GROUP /* gives only uniform and varying shapes */
};

/* These expect the form that ir_canonicalise() gives. */
const struct ir_cfg *ir_cfg_of(struct ir_facts *facts, LLVMValueRef function);
const struct ir_shapes *ir_shapes_of(struct ir_facts *facts, LLVMValueRef function,
                                     enum ir_axis axis);

/* What has been handed out lasts as long as the arena. */
void ir_forget(struct ir_facts *facts, LLVMValueRef function);

#endif
