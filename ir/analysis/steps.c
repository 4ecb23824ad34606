/* How an address moves from one trip of a loop to the next. */
#include "ir/analysis/affine.h"

struct stepper {
    const struct ir_facts *facts;
    const struct ir_cfg *cfg;
    const struct ir_loop *loop;
};

static bool is_invariant(void *data, LLVMValueRef value)
{
    const struct stepper *self = data;
    return !ir_loop_defines(self->cfg, self->loop, value);
}

static int64_t add_multiple(int64_t sum, int64_t step, int64_t factor)
{
    if (sum == IR_STEP_UNKNOWN || step == IR_STEP_UNKNOWN)
        return IR_STEP_UNKNOWN;
    bool is_far = sum == IR_STEP_FAR || step == IR_STEP_FAR ||
                  __builtin_mul_overflow(step, factor, &step) ||
                  __builtin_add_overflow(sum, step, &sum);
    return is_far ? IR_STEP_FAR : sum;
}

static int64_t counter_step(struct stepper *self, LLVMValueRef phi)
{
    struct ir_affine next = ir_affine_of(
        self->facts, ir_incoming_value(phi, self->loop->latch->ref), is_invariant, self);
    bool counts = next.base == phi, is_far = false;
    for (unsigned i = 0; i < next.offset.terms.count; i++) {
        const struct ir_term *term = &next.offset.terms.items[i];
        if (term->value == phi && term->factor == 1)
            counts = true;
        else if (is_invariant(self, term->value))
            is_far = true;
        else
            return IR_STEP_UNKNOWN;
    }
    if (!counts)
        return IR_STEP_UNKNOWN;
    return is_far ? IR_STEP_FAR : next.offset.constant;
}

static int64_t step_of(struct stepper *self, LLVMValueRef value);

static int64_t term_step(struct stepper *self, LLVMValueRef term)
{
    if (!term || is_invariant(self, term))
        return 0;
    if (LLVMIsAPHINode(term) && LLVMGetInstructionParent(term) == self->loop->header->ref)
        return counter_step(self, term);
    for (unsigned i = 0; ir_opcode(term) == LLVMMul && i < 2; i++)
        if (is_invariant(self, LLVMGetOperand(term, i)) &&
            !LLVMIsAConstant(LLVMGetOperand(term, i)))
            return add_multiple(IR_STEP_FAR, step_of(self, LLVMGetOperand(term, !i)), 1);
    return IR_STEP_UNKNOWN;
}

static int64_t step_of(struct stepper *self, LLVMValueRef value)
{
    struct ir_affine sum = ir_affine_of(self->facts, value, is_invariant, self);
    int64_t step = term_step(self, sum.base);
    for (unsigned i = 0; i < sum.offset.terms.count; i++)
        step = add_multiple(step, term_step(self, sum.offset.terms.items[i].value),
                            sum.offset.terms.items[i].factor);
    return step;
}

int64_t ir_step_in_loop(const struct ir_facts *facts, const struct ir_cfg *cfg,
                        const struct ir_loop *loop, LLVMValueRef address)
{
    return step_of(&(struct stepper){facts, cfg, loop}, address);
}
