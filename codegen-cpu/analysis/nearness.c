/* A shape has one stride. Clamps, scaled coordinates and loops that start at different places give
 * values whose step from lane to lane changes, but stays small. This follows the least and greatest
 * usual step. It proves nothing, so whoever uses it must test the addresses.
 */
#include "codegen-cpu/analysis/nearness.h"

#include "ir/analysis/affine.h"

enum {
    FAR = 1 << 20,
    MAX_DEPTH = 40,
    WIDEST_STEP = 2 /* elements, or words if those are larger */
};

struct steps {
    int64_t least, most; /* there are none if the least is the greater */
};

static const struct steps far = {-FAR, FAR}, none = {FAR, -FAR}, steady = {0, 0}, slow = {0, 1};

struct guesser {
    const struct ir_shapes *shapes;
    struct map known;
    unsigned depth;
    bool trusts_tables; /* a table of indices is in order, as those of a regular mesh are */
};

static struct steps steps_of(struct guesser *self, LLVMValueRef value);

static bool is_far(struct steps steps)
{
    return steps.least <= -FAR || steps.most >= FAR;
}

static struct steps add_multiple(struct steps sum, struct steps term, int64_t factor)
{
    if (is_far(sum) || is_far(term) ||
        ((term.least || term.most) && (factor > FAR || factor < -FAR)))
        return far;
    if (sum.least > sum.most || term.least > term.most)
        return none;
    return (struct steps){sum.least + factor * (factor < 0 ? term.most : term.least),
                          sum.most + factor * (factor < 0 ? term.least : term.most)};
}

static struct steps any_operand(struct guesser *self, LLVMValueRef value, unsigned first,
                                unsigned end)
{
    struct steps all = none;
    for (unsigned i = first; i < end; i++) {
        struct steps one = steps_of(self, LLVMGetOperand(value, i));
        all.least = one.least < all.least ? one.least : all.least;
        all.most = one.most > all.most ? one.most : all.most;
    }
    return all;
}

/* An integer factor is taken for the length of a row, and a real one for a scale. */
static struct steps product(struct guesser *self, LLVMValueRef value)
{
    unsigned moving = ir_is_uniform(self->shapes, LLVMGetOperand(value, 0));
    struct steps steps = steps_of(self, LLVMGetOperand(value, moving));
    if (is_far(steps) || !ir_is_uniform(self->shapes, LLVMGetOperand(value, !moving)))
        return far;
    if (ir_opcode(value) == LLVMMul)
        return steps.least ? far : steady;
    return steps.most ? slow : steady;
}

static struct steps loaded(struct guesser *self, LLVMValueRef load)
{
    struct steps address = steps_of(self, ir_address_of(load));
    if (!address.least && !address.most)
        return steady;
    bool is_table = LLVMTypeOf(load) == LLVMInt32TypeInContext(ir_context(load)) &&
                    address.least >= 0 && address.most <= ir_access_size(load);
    return self->trusts_tables && is_table ? (struct steps){1, 1} : far;
}

static struct steps called(struct guesser *self, LLVMValueRef call)
{
    static const char *const clamps[] = {"llvm.minnum.", "llvm.maxnum.", "llvm.floor.",
                                         "llvm.rint."};
    if (ir_calls(call, "llvm.fma.") || ir_calls(call, "llvm.fmuladd."))
        return add_multiple(product(self, call), steps_of(self, LLVMGetOperand(call, 2)), 1);
    for (unsigned i = 0; i < COUNT_OF(clamps); i++)
        if (ir_calls(call, clamps[i]) || ir_is_min_or_max(call))
            return any_operand(self, call, 0, LLVMGetNumArgOperands(call));
    return far;
}

static struct steps from_operands(struct guesser *self, LLVMValueRef value)
{
    struct ir_linear linear;
    /* The answer changes at an edge, if the operands are near. */
    if (LLVMIsAICmpInst(value))
        return is_far(any_operand(self, value, 0, 2)) ? far : steady;
    if (ir_linear_of(self->shapes->arena, value, &linear)) {
        struct steps sum = steady;
        for (unsigned i = 0; i < linear.terms.count; i++)
            sum = add_multiple(sum, steps_of(self, linear.terms.items[i].value),
                               linear.terms.items[i].factor);
        return sum;
    }
    bool is_remainder;
    LLVMValueRef divisor = ir_divisor_of(value, &is_remainder);
    if (divisor && ir_is_uniform(self->shapes, divisor)) {
        struct steps dividend = steps_of(self, LLVMGetOperand(value, 0));
        return is_remainder || is_far(dividend) ? dividend : slow;
    }
    switch (ir_opcode(value)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return any_operand(self, value, ir_opcode(value) == LLVMSelect,
                           (unsigned)LLVMGetNumOperands(value));
    case LLVMFAdd:
        return add_multiple(steps_of(self, LLVMGetOperand(value, 0)),
                            steps_of(self, LLVMGetOperand(value, 1)), 1);
    case LLVMMul:
    case LLVMFMul:
    case LLVMFDiv:
        return product(self, value);
    case LLVMLoad:
        return loaded(self, value);
    default:
        return called(self, value);
    }
}

/* A loop's counter is met again while it is being worked out, and then adds nothing. */
static struct steps steps_of(struct guesser *self, LLVMValueRef value)
{
    struct ir_shape shape = ir_shape_of(self->shapes, value);
    if (shape.kind != IR_VARYING)
        return shape.stride < FAR && shape.stride > -FAR
                   ? (struct steps){shape.stride, shape.stride}
                   : far;
    struct steps *known = map_get(&self->known, value);
    if (known)
        return *known;
    if (!LLVMIsAInstruction(value) || self->depth == MAX_DEPTH)
        return far;
    known = ARENA_NEW(self->shapes->arena, struct steps, 1);
    *known = none;
    map_put(&self->known, value, known);
    self->depth++;
    *known = from_operands(self, value);
    self->depth--;
    return *known;
}

/* A wrong guess costs a test, which a loop over a sparse row would notice. */
bool cpu_lanes_are_near(const struct ir_shapes *shapes, LLVMValueRef access)
{
    struct guesser self = {shapes, .known.arena = shapes->arena,
                           .trusts_tables = !ir_cfg_block_of(shapes->cfg, access)->loop};
    struct steps steps = steps_of(&self, ir_address_of(access));
    int64_t unit = ir_access_size(access) > 4 ? ir_access_size(access) : 4;
    /* Steps that may fall are taken for a reflection at an edge. */
    int64_t least = steps.least < steps.most ? -WIDEST_STEP * unit : 0;
    return steps.least >= least && steps.least <= steps.most && steps.most <= WIDEST_STEP * unit;
}
