/* The shape of each instruction's result, given those of its operands. */
#include "ir/analysis/affine.h"
#include "ir/analysis/range.h"
#include "ir/analysis/shape.h"

#include <string.h>

enum {
    /* With a larger stride, the lanes of one pass could span more than a 32-bit wrap. */
    MAX_STRIDE = 1 << 22,
    /* A pattern that repeats sooner than this seldom holds for a whole vector. */
    SHORTEST_LIKELY_RUN = 16
};

static const struct ir_shape uniform = {IR_UNIFORM, 0, 64, true};
static const struct ir_shape varying = {.kind = IR_VARYING};
static const char promise_name[] = "ioc.shape";

/* Returns 0 for a type that has no stride. */
static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return 64;
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return 0;
    unsigned width = LLVMGetIntTypeWidth(type);
    return width >= 8 && width <= 64 ? width : 0;
}

static struct ir_shape likely(int64_t stride)
{
    if (stride > MAX_STRIDE || stride < -MAX_STRIDE)
        return varying;
    return (struct ir_shape){.kind = IR_LIKELY, .stride = stride};
}

/* The shape of a `width`-bit value whose low `bits` bits follow `stride`. */
static struct ir_shape strided(int64_t stride, unsigned bits, unsigned width)
{
    if (bits >= width)
        return (struct ir_shape){IR_STRIDED, stride, 64, true};
    if (bits < 32 || likely(stride).kind == IR_VARYING)
        return likely(stride);
    return (struct ir_shape){IR_STRIDED, stride, bits, false};
}

static unsigned smaller(unsigned left, unsigned right)
{
    return left < right ? left : right;
}

struct ir_shape ir_blend_shapes(struct ir_shape left, struct ir_shape right)
{
    if (left.kind == IR_VARYING || right.kind == IR_VARYING)
        return varying;
    if (left.kind == IR_UNIFORM)
        return right.kind == IR_UNIFORM ? varying : likely(right.stride);
    return right.kind == IR_UNIFORM || left.stride == right.stride ? likely(left.stride) : varying;
}

struct ir_shape ir_merge_shapes(struct ir_shape left, struct ir_shape right)
{
    if (left.kind == IR_UNSET || right.kind == IR_UNSET)
        return left.kind == IR_UNSET ? right : left;
    if (left.kind == right.kind && left.stride == right.stride)
        return left.bits < right.bits ? left : right;
    return ir_blend_shapes(left, right);
}

static struct ir_shape add(struct ir_shape left, struct ir_shape right, unsigned width)
{
    if (left.kind == IR_VARYING || right.kind == IR_VARYING)
        return varying;
    return strided((int64_t)((uint64_t)left.stride + (uint64_t)right.stride),
                   smaller(left.bits, right.bits), width);
}

static struct ir_shape scale(struct ir_shape shape, int64_t factor, unsigned width)
{
    if (shape.kind == IR_VARYING || shape.kind == IR_UNIFORM)
        return shape;
    unsigned gained = shape.bits && factor ? (unsigned)__builtin_ctzll((uint64_t)factor) : 0;
    return strided((int64_t)((uint64_t)shape.stride * (uint64_t)factor), shape.bits + gained,
                   width);
}

/* The shape of `value` once all but its low `bits` bits are replaced by zeros or its sign. */
static struct ir_shape extend(const struct ir_shapes *shapes, LLVMValueRef value, unsigned bits,
                              bool is_signed, unsigned width)
{
    struct ir_shape shape = ir_shape_of(shapes, value);
    if (shape.kind != IR_STRIDED || bits == 0 || bits >= 64)
        return shape;
    struct ir_range range = ir_range_of(shapes->facts, value);
    int64_t half = INT64_C(1) << (bits - 1);
    /* Neighbours that are in so narrow a range cannot also differ by a multiple of 2^bits. */
    bool fits = is_signed ? range.low >= -half && range.high < half
                          : range.low >= 0 && range.high / 2 < half;
    uint64_t step = shape.stride < 0 ? -(uint64_t)shape.stride : (uint64_t)shape.stride;
    if (fits && shape.exact && step <= MAX_STRIDE &&
        (uint64_t)range.high - (uint64_t)range.low + step < 2 * (uint64_t)half)
        return strided(shape.stride, 64, width);
    return strided(shape.stride, smaller(shape.bits, bits), width);
}

static struct ir_shape linear_shape(const struct ir_shapes *shapes, const struct ir_linear *linear,
                                    unsigned width)
{
    struct ir_shape sum = uniform;
    for (unsigned i = 0; i < linear->terms.count; i++) {
        const struct ir_linear_term *term = &linear->terms.items[i];
        sum = add(sum,
                  scale(extend(shapes, term->value, term->bits, term->is_signed, width),
                        term->factor, width),
                  width);
    }
    return sum;
}

/* A quotient changes seldom along x, unless the stride is a multiple of the divisor. */
static struct ir_shape quotient(struct ir_shape dividend, int64_t divisor)
{
    if (divisor > 0 && dividend.stride % divisor == 0)
        return likely(dividend.stride / divisor);
    int64_t longest = divisor / SHORTEST_LIKELY_RUN;
    return dividend.stride <= longest && dividend.stride >= -longest ? likely(0) : varying;
}

static struct ir_shape shift_right(struct ir_shape shape, unsigned amount, unsigned width)
{
    int64_t divisor = INT64_C(1) << amount;
    if (shape.kind != IR_STRIDED || shape.stride % divisor || amount >= shape.bits)
        return quotient(shape, divisor);
    return strided(shape.stride / divisor, smaller(shape.bits, width) - amount, width);
}

static struct ir_shape keep_bits(const struct ir_shapes *shapes, LLVMValueRef value, int64_t mask,
                                 unsigned width)
{
    struct ir_shape shape = ir_shape_of(shapes, value);
    if (mask == 0)
        return varying;
    uint64_t lowest = (uint64_t)mask & -(uint64_t)mask, beyond = (uint64_t)mask + lowest;
    if ((uint64_t)shape.stride % lowest)
        return quotient(shape, (int64_t)(lowest & INT64_MAX));
    if (beyond & (beyond - 1))
        return varying; /* not one run of ones */
    if (beyond == 0)
        return shape;
    unsigned bits = (unsigned)__builtin_ctzll(beyond);
    if (bits < 32 && shape.stride && quotient(shape, (int64_t)beyond).kind == IR_VARYING)
        return varying;
    return extend(shapes, value, bits, false, width);
}

static bool is_negation(LLVMValueRef value)
{
    int64_t constant;
    return (ir_opcode(value) == LLVMSub && ir_constant_int(LLVMGetOperand(value, 0), &constant) &&
            constant == 0) ||
           (ir_opcode(value) == LLVMXor && ir_constant_int(LLVMGetOperand(value, 1), &constant) &&
            constant == -1) ||
           (ir_opcode(value) == LLVMShl && ir_constant_int(LLVMGetOperand(value, 0), &constant) &&
            constant == -1);
}

static struct ir_shape with_constant(const struct ir_shapes *shapes, LLVMValueRef instruction,
                                     int64_t constant, unsigned width)
{
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    struct ir_shape shape = ir_shape_of(shapes, value);
    bool valid_shift = constant >= 0 && constant < width && constant < 63;
    switch (ir_opcode(instruction)) {
    case LLVMLShr:
    case LLVMAShr:
        return valid_shift ? shift_right(shape, (unsigned)constant, width) : varying;
    case LLVMAnd:
        return keep_bits(shapes, value, constant, width);
    case LLVMXor:
    case LLVMOr:
        return constant % SHORTEST_LIKELY_RUN ? varying : likely(shape.stride);
    case LLVMUDiv:
    case LLVMSDiv:
        return quotient(shape, constant);
    case LLVMURem:
    case LLVMSRem:
        return quotient(shape, constant).kind == IR_VARYING ? varying : likely(shape.stride);
    default:
        return varying;
    }
}

/* A uniform operand that is not constant is taken to be a row length or a large power of two. */
static struct ir_shape with_uniform(LLVMOpcode opcode, struct ir_shape shape, LLVMValueRef other)
{
    switch (opcode) {
    case LLVMAnd:
        return likely(is_negation(other) ? 0 : shape.stride);
    case LLVMOr:
    case LLVMXor:
    case LLVMURem:
    case LLVMSRem:
        return likely(shape.stride);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return likely(0);
    default:
        return shape.stride ? varying : likely(0);
    }
}

static struct ir_shape binary_shape(const struct ir_shapes *shapes, LLVMValueRef instruction,
                                    unsigned width)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0), second = LLVMGetOperand(instruction, 1);
    struct ir_shape left = ir_shape_of(shapes, first), right = ir_shape_of(shapes, second);
    int64_t constant;
    if (left.kind == IR_VARYING || right.kind == IR_VARYING)
        return varying;
    if (ir_constant_int(second, &constant))
        return with_constant(shapes, instruction, constant, width);
    if (right.kind == IR_UNIFORM)
        return with_uniform(opcode, left, second);

    bool commutes = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMMul;
    if (left.kind == IR_UNIFORM && commutes)
        return with_uniform(opcode, right, first);
    if (opcode == LLVMOr && (left.stride == 0 || right.stride == 0))
        return likely(left.stride + right.stride);
    return varying;
}

/* For an integer or a pointer with at least one operand that is not uniform. */
static struct ir_shape stride_rule(const struct ir_shapes *shapes, LLVMValueRef instruction,
                                   unsigned width)
{
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    struct ir_shape shape = ir_shape_of(shapes, first);
    struct ir_linear linear;
    if (ir_linear_of(shapes->arena, instruction, &linear))
        return linear_shape(shapes, &linear, width);
    switch (ir_opcode(instruction)) {
    case LLVMPtrToInt:
        return scale(shape, 1, width);
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return shape;
    case LLVMSelect: {
        struct ir_shape taken = ir_shape_of(shapes, LLVMGetOperand(instruction, 1));
        struct ir_shape other = ir_shape_of(shapes, LLVMGetOperand(instruction, 2));
        return shape.kind == IR_UNIFORM ? ir_merge_shapes(taken, other)
                                        : ir_blend_shapes(taken, other);
    }
    default:
        if (ir_is_min_or_max(instruction))
            return ir_blend_shapes(shape, ir_shape_of(shapes, LLVMGetOperand(instruction, 1)));
        if (ir_calls(instruction, "llvm.abs.") && shape.kind != IR_VARYING)
            return likely(shape.stride);
        return LLVMIsABinaryOperator(instruction) ? binary_shape(shapes, instruction, width)
                                                  : varying;
    }
}

static unsigned promise_kind(LLVMValueRef load)
{
    return LLVMGetMDKindIDInContext(ir_context(load), promise_name, sizeof promise_name - 1);
}

void ir_promise_shape(LLVMValueRef load, struct ir_shape shape)
{
    LLVMContextRef context = ir_context(load);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
    LLVMMetadataRef fields[] = {LLVMValueAsMetadata(ir_int(i64, shape.kind)),
                                LLVMValueAsMetadata(ir_int(i64, shape.stride)),
                                LLVMValueAsMetadata(ir_int(i64, shape.bits))};
    LLVMSetMetadata(load, promise_kind(load),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields, 3)));
}

/* Lanes that are likely to load from one place are likely to get one index. */
static struct ir_shape loaded_shape(const struct ir_shapes *shapes, LLVMValueRef load)
{
    struct ir_shape address = ir_shape_of(shapes, ir_address_of(load));
    LLVMValueRef node = LLVMGetMetadata(load, promise_kind(load));
    if (!node)
        return address.kind == IR_LIKELY && !address.stride && width_of(load) >= 32 ? address
                                                                                    : varying;
    int64_t fields[3];
    for (unsigned i = 0; i < 3; i++)
        fields[i] = LLVMConstIntGetSExtValue(LLVMGetOperand(node, i));
    return (struct ir_shape){(enum ir_shape_kind)fields[0], fields[1], (unsigned)fields[2],
                             fields[2] == 64};
}

struct ir_shape ir_transfer_shape(const struct ir_shapes *shapes, LLVMValueRef instruction)
{
    if (ir_runs_per_lane(instruction))
        return varying;
    bool all_uniform = true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        all_uniform &= ir_is_uniform(shapes, LLVMGetOperand(instruction, i));
    if (all_uniform)
        return uniform;
    if (LLVMIsALoadInst(instruction) && shapes->axis == IR_ALONG_X)
        return loaded_shape(shapes, instruction);
    unsigned width = width_of(instruction);
    return width ? stride_rule(shapes, instruction, width) : varying;
}
