/* Respell the arithmetic of SPIR-V that Debian's translator lacks or gets wrong. */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/values.h"

#include <spirv/unified1/OpenCL.std.h>

static uint32_t width_of(const struct spirv_binary *b, uint32_t type)
{
    return spirv_scalar_type(b, type)->operands.items[0];
}

static uint32_t binary(struct spirv_binary *b, SpvOp op, uint32_t left, uint32_t right)
{
    return spirv_emit(b, op, spirv_type_of(b, left)->id, SPIRV_WORDS(left, right));
}

static uint32_t choose(struct spirv_binary *b, uint32_t condition, uint32_t yes, uint32_t no)
{
    return spirv_emit(b, SpvOpSelect, spirv_type_of(b, yes)->id, SPIRV_WORDS(condition, yes, no));
}

static uint32_t is_below(struct spirv_binary *b, uint32_t value, uint32_t limit)
{
    uint32_t type = spirv_type_of(b, value)->id;
    return choose(b, spirv_compare(b, SpvOpULessThan, value, limit), spirv_constant(b, type, 1),
                  spirv_constant(b, type, 0));
}

/* The result is a pair: the low half, and the carry, borrow or high half. */
static uint32_t extend(struct spirv_binary *b, const struct spirv_instruction *old, SpvOp op)
{
    uint32_t left = old->operands.items[0], right = old->operands.items[1];
    uint32_t low = binary(b, op, left, right), high;
    if (op == SpvOpIMul)
        high = spirv_emit_standard(
            b, old->op == SpvOpUMulExtended ? OpenCLstd_UMul_hi : OpenCLstd_SMul_hi,
            spirv_type_of(b, left)->id, SPIRV_WORDS(left, right));
    else
        high = op == SpvOpIAdd ? is_below(b, low, left) : is_below(b, left, right);
    uint32_t pair = spirv_emit(b, SpvOpCompositeInsert, old->type,
                               SPIRV_WORDS(low, spirv_undefined(b, old->type), 0));
    return spirv_emit(b, SpvOpCompositeInsert, old->type, SPIRV_WORDS(high, pair, 1));
}

/* The translator makes LLVM's `frem`, which is inexact on GPUs and a call to libc on the CPU. */
static uint32_t real_remainder(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t divisor = old->operands.items[1];
    uint32_t rest = spirv_emit_standard(b, OpenCLstd_Fmod, old->type, old->operands.items, 2);
    if (old->op == SpvOpFRem)
        return rest;
    uint32_t turned =
        spirv_emit_standard(b, OpenCLstd_Copysign, old->type, SPIRV_WORDS(rest, divisor));
    uint32_t signs_differ = spirv_compare(b, SpvOpFOrdNotEqual, rest, turned);
    return choose(b, signs_differ, binary(b, SpvOpFAdd, rest, divisor), turned);
}

/* Works on the bits, since not every target has halves. SPIR-V leaves the rounding open, and makes
 * zero of what is too small for a normal half. */
static uint32_t quantise(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const uint32_t sign = 1U << 31, infinity = 0x7F800000, dropped = (1U << 13) - 1;
    const uint32_t least_half = 0x38800000, past_halves = 0x47800000;
    uint32_t type = spirv_type_like(b, old->type, spirv_type(b, SpvOpTypeInt, SPIRV_WORDS(32, 0)));
    uint32_t bits = spirv_emit(b, SpvOpBitcast, type, old->operands.items, 1);
    uint32_t size = binary(b, SpvOpBitwiseAnd, bits, spirv_constant(b, type, sign - 1));
    uint32_t near = binary(b, SpvOpBitwiseAnd, size, spirv_constant(b, type, ~dropped));
    near = choose(b, spirv_compare(b, SpvOpULessThan, near, spirv_constant(b, type, least_half)),
                  spirv_constant(b, type, 0), near);
    uint32_t beyond = spirv_emit_standard(b, OpenCLstd_UMax, type,
                                          SPIRV_WORDS(size, spirv_constant(b, type, infinity)));
    near = choose(b, spirv_compare(b, SpvOpULessThan, near, spirv_constant(b, type, past_halves)),
                  near, beyond);
    bits = binary(b, SpvOpBitwiseOr, near, binary(b, SpvOpBitwiseXor, bits, size));
    return spirv_emit(b, SpvOpBitcast, old->type, SPIRV_WORDS(bits));
}

/* An offset or a count of bits, which is a scalar of any width, as a value of `type`. */
static uint32_t bit_number(struct spirv_binary *b, uint32_t value, uint32_t type_id)
{
    const struct spirv_instruction *type = spirv_definition(b, type_id);
    value = spirv_resize(b, value, spirv_scalar_type(b, type_id)->id);
    return type->op == SpvOpTypeVector ? spirv_spread(b, value, type_id) : value;
}

/* A count may be zero or the whole width, and no shift may be by the whole width. */
static uint32_t bit_field(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const uint32_t *operands = old->operands.items, *last = operands + old->operands.count - 1;
    uint32_t offset = bit_number(b, last[-1], old->type), count = bit_number(b, *last, old->type);
    uint32_t zero = spirv_constant(b, old->type, 0);
    uint32_t is_empty = spirv_compare(b, SpvOpIEqual, count, zero);
    uint32_t spare =
        binary(b, SpvOpISub, spirv_constant(b, old->type, width_of(b, old->type)), count);
    if (old->op != SpvOpBitFieldInsert) {
        uint32_t top =
            binary(b, SpvOpShiftLeftLogical, operands[0], binary(b, SpvOpISub, spare, offset));
        SpvOp down =
            old->op == SpvOpBitFieldSExtract ? SpvOpShiftRightArithmetic : SpvOpShiftRightLogical;
        return choose(b, is_empty, zero, binary(b, down, top, spare));
    }
    uint32_t ones =
        binary(b, SpvOpShiftRightLogical, spirv_constant(b, old->type, UINT64_MAX), spare);
    uint32_t changes = binary(b, SpvOpBitwiseXor, operands[0],
                              binary(b, SpvOpShiftLeftLogical, operands[1], offset));
    changes = binary(b, SpvOpBitwiseAnd, changes, binary(b, SpvOpShiftLeftLogical, ones, offset));
    return choose(b, is_empty, operands[0], binary(b, SpvOpBitwiseXor, operands[0], changes));
}

static uint32_t count_bits(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t type = spirv_type_of(b, old->operands.items[0])->id;
    if (type == old->type)
        return 0;
    return spirv_resize(b, spirv_emit(b, SpvOpBitCount, type, old->operands.items, 1), old->type);
}

/* A lane of a factor, which may be four bytes packed in a word, as a value of `type`. */
static uint32_t dot_lane(struct spirv_binary *b, uint32_t factor, uint32_t lane, bool is_signed,
                         uint32_t type)
{
    if (spirv_type_of(b, factor)->op != SpvOpTypeVector) {
        spirv_require(b, SpvCapabilityInt8);
        uint32_t byte = spirv_type(b, SpvOpTypeInt, SPIRV_WORDS(8, 0));
        factor = spirv_emit(b, SpvOpBitcast, spirv_type(b, SpvOpTypeVector, SPIRV_WORDS(byte, 4)),
                            &factor, 1);
    }
    uint32_t narrow = spirv_scalar_type(b, spirv_type_of(b, factor)->id)->id;
    uint32_t value = spirv_emit(b, SpvOpCompositeExtract, narrow, SPIRV_WORDS(factor, lane));
    return narrow == type
               ? value
               : spirv_emit(b, is_signed ? SpvOpSConvert : SpvOpUConvert, type, &value, 1);
}

static uint32_t dot_product(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const uint32_t *operands = old->operands.items;
    bool is_signed = old->op != SpvOpUDot && old->op != SpvOpUDotAccSat;
    bool both_are_signed = old->op == SpvOpSDot || old->op == SpvOpSDotAccSat;
    const struct spirv_instruction *factors = spirv_type_of(b, operands[0]);
    uint32_t lanes = factors->op == SpvOpTypeVector ? factors->operands.items[1] : 4;
    uint32_t sum = spirv_constant(b, old->type, 0);
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t left = dot_lane(b, operands[0], i, is_signed, old->type);
        uint32_t right = dot_lane(b, operands[1], i, both_are_signed, old->type);
        sum = binary(b, SpvOpIAdd, sum, binary(b, SpvOpIMul, left, right));
    }
    if (old->op < SpvOpSDotAccSat)
        return sum;
    return spirv_emit_standard(b, is_signed ? OpenCLstd_SAdd_sat : OpenCLstd_UAdd_sat, old->type,
                               SPIRV_WORDS(sum, operands[2]));
}

uint32_t input_expand_spirv_arithmetic(struct spirv_binary *b, struct spirv_instruction *old)
{
    switch (old->op) {
    case SpvOpIAddCarry:
        return extend(b, old, SpvOpIAdd);
    case SpvOpISubBorrow:
        return extend(b, old, SpvOpISub);
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return extend(b, old, SpvOpIMul);
    case SpvOpFRem:
    case SpvOpFMod:
        return real_remainder(b, old);
    case SpvOpQuantizeToF16:
        return quantise(b, old);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return bit_field(b, old);
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot:
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
        return dot_product(b, old);
    case SpvOpBitCount:
        return count_bits(b, old);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        old->operands.items[1] = spirv_resize(b, old->operands.items[1], old->type);
        return 0;
    default:
        return 0;
    }
}
