#include "ir/analysis/affine.h"

#include "ir/analysis/range.h"

enum {
    FEWEST_BITS = 32,
    MAX_DEPTH = 10,
    MAX_STEPS = 64 /* in all, since operands may be shared */
};

struct expander {
    const struct ir_facts *facts;
    ir_keeps_whole *keeps;
    void *data;
    unsigned steps;
};

static void expand(struct expander *self, struct ir_affine *sum, LLVMValueRef value,
                   uint64_t factor, unsigned depth);

static bool with_constant(LLVMValueRef value, LLVMOpcode opcode, int64_t *constant)
{
    return ir_opcode(value) == opcode && ir_constant_int(LLVMGetOperand(value, 1), constant);
}

static void add_constant(struct ir_affine *sum, uint64_t constant)
{
    sum->offset.constant = (int64_t)((uint64_t)sum->offset.constant + constant);
}

static void add_term(struct arena *arena, struct ir_affine *sum, LLVMValueRef value,
                     uint64_t factor)
{
    for (unsigned i = 0; i < sum->offset.terms.count; i++) {
        struct ir_term *term = &sum->offset.terms.items[i];
        if (term->value != value)
            continue;
        term->factor = (int64_t)((uint64_t)term->factor + factor);
        if (!term->factor)
            *term = sum->offset.terms.items[--sum->offset.terms.count];
        return;
    }
    LIST_PUSH(arena, sum->offset.terms, (struct ir_term){value, (int64_t)factor});
}

/* Notes that a multiple of something that is right in only `bits` bits is being added. */
static void lose_bits(struct ir_affine *sum, unsigned bits, uint64_t factor)
{
    bits += factor ? (unsigned)__builtin_ctzll(factor) : 64;
    sum->bits = bits < sum->bits ? bits : sum->bits;
}

/* A narrow index of a getelementptr stays a term, for which sign extension is the rule. */
static void expand_terms(struct expander *self, struct ir_affine *sum,
                         const struct ir_linear *linear, unsigned first, uint64_t factor,
                         unsigned depth)
{
    add_constant(sum, factor * (uint64_t)linear->constant);
    for (unsigned i = first; i < linear->terms.count; i++) {
        const struct ir_linear_term *term = &linear->terms.items[i];
        uint64_t product = factor * (uint64_t)term->factor;
        if (term->bits >= FEWEST_BITS)
            lose_bits(sum, term->bits, product);
        expand(self, sum, term->value, product, depth);
    }
}

/* A right shift or a mask is linear where the low bits that it drops are zeros in every term. That
 * is how `(int)x + c` is spelt once it is extended and scaled. */
static bool expand_field(struct expander *self, struct ir_affine *sum, LLVMValueRef value,
                         uint64_t factor, unsigned depth)
{
    int64_t constant;
    unsigned low, end = 64, down = 0;
    if (with_constant(value, LLVMAnd, &constant) && constant > 0) {
        low = (unsigned)__builtin_ctzll((uint64_t)constant);
        end -= (unsigned)__builtin_clzll((uint64_t)constant);
        if (end - low != (unsigned)__builtin_popcountll((uint64_t)constant))
            return false;
    } else if ((with_constant(value, LLVMAShr, &constant) ||
                with_constant(value, LLVMLShr, &constant)) &&
               constant >= 0 && constant < 64) {
        low = down = (unsigned)constant;
    } else {
        return false;
    }
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) != 64 || end < FEWEST_BITS + down)
        return false;

    struct ir_affine inner = {.bits = end};
    expand(self, &inner, LLVMGetOperand(value, 0), 1, depth);
    uint64_t all = (uint64_t)inner.offset.constant;
    for (unsigned i = 0; i < inner.offset.terms.count; i++)
        all |= (uint64_t)inner.offset.terms.items[i].factor;
    if (inner.bits < FEWEST_BITS + low || (all & ((UINT64_C(1) << low) - 1)))
        return false;
    lose_bits(sum, inner.bits - down, factor);
    add_constant(sum, factor * (uint64_t)(inner.offset.constant >> down));
    for (unsigned i = 0; i < inner.offset.terms.count; i++) {
        const struct ir_term *term = &inner.offset.terms.items[i];
        add_term(self->facts->arena, sum, term->value, factor * (uint64_t)(term->factor >> down));
    }
    return true;
}

/* For a work-item that is running. instcombine knows them too, and leaves the rest out of masks. */
static uint64_t possible_bits(const struct ir_facts *facts, LLVMValueRef value)
{
    struct ir_facts running = *facts;
    running.overrun = 0;
    struct ir_range range = ir_range_of(&running, value);
    return range.low >= 0 && range.high > 0 ? UINT64_MAX >> __builtin_clzll((uint64_t)range.high)
                                            : UINT64_MAX;
}

/* `(x & ~3) + 3` is spelt `x | 3`. Returns the `x & ~3` that its neighbours use, which may come
 * after it. */
static LLVMValueRef rounded_down(const struct ir_facts *facts, LLVMValueRef value,
                                 int64_t *low_bits)
{
    if (!with_constant(value, LLVMOr, low_bits) || *low_bits <= 0)
        return NULL;
    LLVMValueRef source = LLVMGetOperand(value, 0);
    uint64_t possible = possible_bits(facts, source);
    IR_EACH_USE (use, source) {
        int64_t mask;
        if (with_constant(LLVMGetUser(use), LLVMAnd, &mask) && !(mask & *low_bits) &&
            !(possible & ~(uint64_t)(mask | *low_bits)))
            return LLVMGetUser(use);
    }
    return NULL;
}

static bool expand_instruction(struct expander *self, struct ir_affine *sum, LLVMValueRef value,
                               uint64_t factor, unsigned depth)
{
    struct ir_linear linear;
    if (ir_linear_of(self->facts->arena, value, &linear)) {
        unsigned bits = linear.terms.items[0].bits;
        if (bits && bits < FEWEST_BITS)
            return false;
        expand_terms(self, sum, &linear, 0, factor, depth);
        return true;
    }
    /* Whoever keeps values whole goes on to use them, so they must be operands. */
    int64_t low_bits;
    LLVMValueRef rounded = self->keeps ? NULL : rounded_down(self->facts, value, &low_bits);
    if (!rounded)
        return expand_field(self, sum, value, factor, depth);
    add_constant(sum, factor * (uint64_t)low_bits);
    expand(self, sum, rounded, factor, depth);
    return true;
}

static bool stays_whole(const struct expander *self, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) || (self->keeps && self->keeps(self->data, value));
}

static void expand(struct expander *self, struct ir_affine *sum, LLVMValueRef value,
                   uint64_t factor, unsigned depth)
{
    int64_t constant;
    if (ir_constant_int(value, &constant))
        add_constant(sum, factor * (uint64_t)constant);
    else if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) < FEWEST_BITS || depth == MAX_DEPTH ||
             ++self->steps > MAX_STEPS || stays_whole(self, value) ||
             !expand_instruction(self, sum, value, factor, depth + 1))
        add_term(self->facts->arena, sum, value, factor);
}

struct ir_affine ir_affine_of(const struct ir_facts *facts, LLVMValueRef value,
                              ir_keeps_whole *keeps, void *data)
{
    struct expander self = {facts, keeps, data, 0};
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
        struct ir_affine sum = {.bits = LLVMGetIntTypeWidth(LLVMTypeOf(value))};
        expand(&self, &sum, value, 1, 0);
        return sum;
    }
    struct ir_affine sum = {value, .bits = 64};
    for (struct ir_linear linear;
         !stays_whole(&self, sum.base) && ir_linear_of(facts->arena, sum.base, &linear);) {
        sum.base = linear.terms.items[0].value;
        expand_terms(&self, &sum, &linear, 1, 1, 0);
    }
    return sum;
}

bool ir_distance_between(const struct ir_affine *from, const struct ir_affine *to,
                         int64_t *distance)
{
    unsigned count = from->offset.terms.count, matched = 0;
    if (from->base != to->base || count != to->offset.terms.count)
        return false;
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < count; k++)
            matched += from->offset.terms.items[i].value == to->offset.terms.items[k].value &&
                       from->offset.terms.items[i].factor == to->offset.terms.items[k].factor;
    *distance = (int64_t)((uint64_t)to->offset.constant - (uint64_t)from->offset.constant);
    return matched == count;
}
