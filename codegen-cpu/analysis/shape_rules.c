/* The shape of each instruction's result, given those of its operands. */
#include "codegen-cpu/analysis/range.h"
#include "codegen-cpu/analysis/shape.h"
#include "ir/address.h"

#include <string.h>

enum {
    /* With a larger stride, the lanes of one pass could span more than a 32-bit wrap. */
    MAX_STRIDE = 1 << 22,
    /* A pattern that repeats sooner than this seldom holds for a whole vector. */
    SHORTEST_LIKELY_RUN = 16
};

static const struct cpu_shape uniform = {CPU_UNIFORM, 0, 64, true};
static const struct cpu_shape varying = {.kind = CPU_VARYING};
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

static struct cpu_shape likely(int64_t stride)
{
    if (stride > MAX_STRIDE || stride < -MAX_STRIDE)
        return varying;
    return (struct cpu_shape){.kind = CPU_LIKELY, .stride = stride};
}

/* The shape of a `width`-bit value whose low `bits` bits follow `stride`. */
static struct cpu_shape strided(int64_t stride, unsigned bits, unsigned width)
{
    if (bits >= width)
        return (struct cpu_shape){CPU_STRIDED, stride, 64, true};
    if (bits < 32 || likely(stride).kind == CPU_VARYING)
        return likely(stride);
    return (struct cpu_shape){CPU_STRIDED, stride, bits, false};
}

static unsigned smaller(unsigned left, unsigned right)
{
    return left < right ? left : right;
}

struct cpu_shape cpu_blend_shapes(struct cpu_shape left, struct cpu_shape right)
{
    if (left.kind == CPU_VARYING || right.kind == CPU_VARYING)
        return varying;
    if (left.kind == CPU_UNIFORM)
        return right.kind == CPU_UNIFORM ? varying : likely(right.stride);
    return right.kind == CPU_UNIFORM || left.stride == right.stride ? likely(left.stride) : varying;
}

struct cpu_shape cpu_merge_shapes(struct cpu_shape left, struct cpu_shape right)
{
    if (left.kind == CPU_UNSET || right.kind == CPU_UNSET)
        return left.kind == CPU_UNSET ? right : left;
    if (left.kind == right.kind && left.stride == right.stride)
        return left.bits < right.bits ? left : right;
    return cpu_blend_shapes(left, right);
}

static struct cpu_shape add(struct cpu_shape left, struct cpu_shape right, unsigned width)
{
    if (left.kind == CPU_VARYING || right.kind == CPU_VARYING)
        return varying;
    return strided((int64_t)((uint64_t)left.stride + (uint64_t)right.stride),
                   smaller(left.bits, right.bits), width);
}

static struct cpu_shape scale(struct cpu_shape shape, int64_t factor, unsigned width)
{
    if (shape.kind == CPU_VARYING || shape.kind == CPU_UNIFORM)
        return shape;
    unsigned gained = shape.bits && factor ? (unsigned)__builtin_ctzll((uint64_t)factor) : 0;
    return strided((int64_t)((uint64_t)shape.stride * (uint64_t)factor), shape.bits + gained,
                   width);
}

/* The shape of `value` once all but its low `bits` bits are replaced by zeros or its sign. */
static struct cpu_shape extend(const struct cpu_shapes *shapes, LLVMValueRef value, unsigned bits,
                               bool is_signed, unsigned width)
{
    struct cpu_shape shape = cpu_shape_of(shapes, value);
    if (shape.kind != CPU_STRIDED || bits == 0 || bits >= 64)
        return shape;
    struct cpu_range range = cpu_range_of(value);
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

static struct cpu_shape gep_shape(const struct cpu_shapes *shapes, LLVMValueRef gep)
{
    struct ir_offset offset = {0};
    ir_add_gep_offset(shapes->arena, gep, &offset);
    struct cpu_shape shape = cpu_shape_of(shapes, LLVMGetOperand(gep, 0));
    for (unsigned i = 0; i < offset.terms.count; i++) {
        LLVMValueRef index = offset.terms.items[i].value;
        struct cpu_shape wide = extend(shapes, index, width_of(index), true, 64);
        shape = add(shape, scale(wide, offset.terms.items[i].factor, 64), 64);
    }
    return shape;
}

/* A quotient changes seldom along x, unless the stride is a multiple of the divisor. */
static struct cpu_shape quotient(struct cpu_shape dividend, int64_t divisor)
{
    if (divisor > 0 && dividend.stride % divisor == 0)
        return likely(dividend.stride / divisor);
    bool small_stride = dividend.stride >= -MAX_STRIDE && dividend.stride <= MAX_STRIDE;
    int64_t step = small_stride && dividend.stride < 0 ? -dividend.stride : dividend.stride;
    return small_stride && divisor / SHORTEST_LIKELY_RUN >= step ? likely(0) : varying;
}

/* instcombine spells an extension as a left shift and a right shift, with any scale folded in. */
static struct cpu_shape shift_right(const struct cpu_shapes *shapes, LLVMValueRef shift,
                                    unsigned amount, unsigned width)
{
    LLVMValueRef source = LLVMGetOperand(shift, 0);
    bool is_signed = ir_opcode(shift) == LLVMAShr;
    int64_t up;
    if (ir_opcode(source) == LLVMShl && ir_constant_int(LLVMGetOperand(source, 1), &up) &&
        up >= amount && up < width)
        return scale(
            extend(shapes, LLVMGetOperand(source, 0), width - (unsigned)up, is_signed, width),
            INT64_C(1) << (up - amount), width);

    struct cpu_shape shape = cpu_shape_of(shapes, source);
    int64_t divisor = INT64_C(1) << amount;
    if (shape.kind != CPU_STRIDED || shape.stride % divisor || amount >= shape.bits)
        return quotient(shape, divisor);
    return strided(shape.stride / divisor, smaller(shape.bits, width) - amount, width);
}

static struct cpu_shape keep_bits(const struct cpu_shapes *shapes, LLVMValueRef value, int64_t mask,
                                  unsigned width)
{
    struct cpu_shape shape = cpu_shape_of(shapes, value);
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
    if (bits < 32 && shape.stride && quotient(shape, (int64_t)beyond).kind == CPU_VARYING)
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

static struct cpu_shape with_constant(const struct cpu_shapes *shapes, LLVMValueRef instruction,
                                      int64_t constant, unsigned width)
{
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    struct cpu_shape shape = cpu_shape_of(shapes, value);
    bool valid_shift = constant >= 0 && constant < width && constant < 63;
    switch (ir_opcode(instruction)) {
    case LLVMMul:
        return scale(shape, constant, width);
    case LLVMShl:
        return valid_shift ? scale(shape, INT64_C(1) << constant, width) : varying;
    case LLVMLShr:
    case LLVMAShr:
        return valid_shift ? shift_right(shapes, instruction, (unsigned)constant, width) : varying;
    case LLVMAnd:
        return keep_bits(shapes, value, constant, width);
    case LLVMXor:
        if (constant == -1)
            return scale(shape, -1, width);
        /* fall through */
    case LLVMOr:
        return constant % SHORTEST_LIKELY_RUN ? varying : likely(shape.stride);
    case LLVMUDiv:
    case LLVMSDiv:
        return quotient(shape, constant);
    case LLVMURem:
    case LLVMSRem:
        return quotient(shape, constant).kind == CPU_VARYING ? varying : likely(shape.stride);
    default:
        return varying;
    }
}

/* A uniform operand that is not constant is taken to be a row length or a large power of two. */
static struct cpu_shape with_uniform(LLVMOpcode opcode, struct cpu_shape shape, LLVMValueRef other)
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

static struct cpu_shape binary_shape(const struct cpu_shapes *shapes, LLVMValueRef instruction,
                                     unsigned width)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0), second = LLVMGetOperand(instruction, 1);
    struct cpu_shape left = cpu_shape_of(shapes, first), right = cpu_shape_of(shapes, second);
    int64_t constant;
    if (left.kind == CPU_VARYING || right.kind == CPU_VARYING)
        return varying;
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction)))
        return add(left, right, width);
    if (opcode == LLVMSub)
        return add(left, scale(right, -1, width), width);
    if (ir_constant_int(second, &constant))
        return with_constant(shapes, instruction, constant, width);
    if (right.kind == CPU_UNIFORM)
        return with_uniform(opcode, left, second);

    bool commutes = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMMul;
    if (left.kind == CPU_UNIFORM && commutes)
        return with_uniform(opcode, right, first);
    if (opcode == LLVMOr && (left.stride == 0 || right.stride == 0))
        return likely(left.stride + right.stride);
    return varying;
}

static bool is_min_or_max(LLVMValueRef call)
{
    return ir_calls(call, "llvm.smin.") || ir_calls(call, "llvm.smax.") ||
           ir_calls(call, "llvm.umin.") || ir_calls(call, "llvm.umax.");
}

/* For an integer or a pointer with at least one operand that is not uniform. */
static struct cpu_shape stride_rule(const struct cpu_shapes *shapes, LLVMValueRef instruction,
                                    unsigned width)
{
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    struct cpu_shape shape = cpu_shape_of(shapes, first);
    LLVMOpcode opcode = ir_opcode(instruction);
    switch (opcode) {
    case LLVMGetElementPtr:
        return gep_shape(shapes, instruction);
    case LLVMSExt:
    case LLVMZExt:
        return extend(shapes, first, width_of(first), opcode == LLVMSExt, width);
    case LLVMTrunc:
    case LLVMPtrToInt:
        return scale(shape, 1, width);
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return shape;
    case LLVMSelect: {
        struct cpu_shape taken = cpu_shape_of(shapes, LLVMGetOperand(instruction, 1));
        struct cpu_shape other = cpu_shape_of(shapes, LLVMGetOperand(instruction, 2));
        return shape.kind == CPU_UNIFORM ? cpu_merge_shapes(taken, other)
                                         : cpu_blend_shapes(taken, other);
    }
    default:
        if (is_min_or_max(instruction))
            return cpu_blend_shapes(shape, cpu_shape_of(shapes, LLVMGetOperand(instruction, 1)));
        if (ir_calls(instruction, "llvm.abs.") && shape.kind != CPU_VARYING)
            return likely(shape.stride);
        return LLVMIsABinaryOperator(instruction) ? binary_shape(shapes, instruction, width)
                                                  : varying;
    }
}

static unsigned promise_kind(LLVMValueRef load)
{
    return LLVMGetMDKindIDInContext(ir_context(load), promise_name, sizeof promise_name - 1);
}

void cpu_promise_shape(LLVMValueRef load, struct cpu_shape shape)
{
    LLVMContextRef context = ir_context(load);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
    LLVMMetadataRef fields[] = {LLVMValueAsMetadata(ir_int(i64, shape.kind)),
                                LLVMValueAsMetadata(ir_int(i64, shape.stride)),
                                LLVMValueAsMetadata(ir_int(i64, shape.bits))};
    LLVMSetMetadata(load, promise_kind(load),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields, 3)));
}

static struct cpu_shape promised_shape(LLVMValueRef load)
{
    LLVMValueRef node = LLVMGetMetadata(load, promise_kind(load));
    if (!node)
        return varying;
    int64_t fields[3];
    for (unsigned i = 0; i < 3; i++)
        fields[i] = LLVMConstIntGetSExtValue(LLVMGetOperand(node, i));
    return (struct cpu_shape){(enum cpu_shape_kind)fields[0], fields[1], (unsigned)fields[2],
                              fields[2] == 64};
}

bool cpu_runs_per_lane(LLVMValueRef instruction)
{
    if (ir_address_of(instruction))
        return !ir_is_plain_access(instruction);
    if (!LLVMIsACallInst(instruction))
        return LLVMIsAAllocaInst(instruction);
    if (!LLVMIsAFunction(LLVMGetCalledValue(instruction)))
        return true;
    /* A memory attribute of zero stands for `memory(none)`. */
    LLVMAttributeRef memory =
        ir_get_attribute(LLVMGetCalledValue(instruction), IR_FUNCTION, "memory");
    bool is_primitive = ir_calls(instruction, "__ioc_") && !ir_calls(instruction, "__ioc_cold_");
    return !is_primitive && !ir_calls(instruction, "llvm.prefetch") &&
           (!memory || LLVMGetEnumAttributeValue(memory));
}

struct cpu_shape cpu_transfer_shape(const struct cpu_shapes *shapes, LLVMValueRef instruction)
{
    if (cpu_runs_per_lane(instruction))
        return varying;
    bool all_uniform = true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        all_uniform &= cpu_is_uniform(shapes, LLVMGetOperand(instruction, i));
    if (all_uniform)
        return uniform;
    if (LLVMIsALoadInst(instruction) && shapes->span == CPU_ALONG_X)
        return promised_shape(instruction);
    unsigned width = width_of(instruction);
    return width ? stride_rule(shapes, instruction, width) : varying;
}
