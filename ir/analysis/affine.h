/* Integers and addresses as sums of multiples of other values. This is the one place that knows
 * instcombine's spellings of them.
 *
 * LLVM's ScalarEvolution gives up at an extension that it cannot prove exact, which is that of most
 * 32-bit indices. These sums go on, and say in how many bits they hold.
 */
#ifndef IOC_IR_ANALYSIS_AFFINE_H
#define IOC_IR_ANALYSIS_AFFINE_H

#include "ir/address.h"
#include "ir/analysis/facts.h"

/* One instruction, exactly, in terms of the nearest values before it. A pointer's first term is its
 * base. */
struct ir_linear_term {
    LLVMValueRef value;
    int64_t factor;
    unsigned bits; /* only so many low bits count, and are extended; 0 if nothing is extended */
    bool is_signed;
};

struct ir_linear {
    LIST(struct ir_linear_term) terms;
    int64_t constant;
};

/* Returns false if the instruction is not linear. */
bool ir_linear_of(struct arena *arena, LLVMValueRef instruction, struct ir_linear *linear);

/* The same, followed back as far as it goes. No two terms have one value. */
struct ir_affine {
    LLVMValueRef base; /* NULL for an integer */
    struct ir_offset offset;
    unsigned bits; /* in which the offset is right: at least 32 */
};

/* Says which values are to stay whole, as a term or the base. */
typedef bool ir_keeps_whole(void *data, LLVMValueRef value);

/* `keeps` may be NULL. An integer must have 32 or 64 bits. */
struct ir_affine ir_affine_of(const struct ir_facts *facts, LLVMValueRef value,
                              ir_keeps_whole *keeps, void *data);

/* Returns false unless the two differ by a constant. */
bool ir_distance_between(const struct ir_affine *from, const struct ir_affine *to,
                         int64_t *distance);

/* Returns the divisor if the instruction divides or takes a remainder, or else NULL. Shifts and
 * masks count, as they do for a dividend that is not negative. */
LLVMValueRef ir_divisor_of(LLVMValueRef instruction, bool *is_remainder);

/* It moves by an amount that is the same on each trip, but not a constant: a row length, say. */
#define IR_STEP_FAR INT64_MAX
#define IR_STEP_UNKNOWN INT64_MIN

/* Returns what a trip of `loop` adds to an address, or one of the above. It ignores wrapping, so it
 * is for choices of speed alone. */
int64_t ir_step_in_loop(const struct ir_facts *facts, const struct ir_cfg *cfg,
                        const struct ir_loop *loop, LLVMValueRef address);

#endif
