/* Respell instructions that are valid SPIR-V, and that Debian's translator aborts on.
 *
 * Each becomes a run of simpler ones, and then a copy of their result that keeps its id.
 */
#include "ir/input/spirv_edits.h"

#define UNDEFINED_LANE UINT32_MAX

static uint32_t emit(struct spirv_binary *b, SpvOp op, uint32_t type, const uint32_t *operands,
                     unsigned count)
{
    return spirv_add_value(b, SPIRV_CODE, op, type, operands, count)->id;
}

static const struct spirv_instruction *type_of(const struct spirv_binary *b, uint32_t value)
{
    return spirv_definition(b, spirv_definition(b, value)->type);
}

static uint32_t undefined(struct spirv_binary *b, uint32_t type)
{
    return spirv_add_value(b, SPIRV_GLOBALS, SpvOpUndef, type, NULL, 0)->id;
}

static uint32_t part_type(const struct spirv_instruction *type, uint32_t index)
{
    return type->operands.items[type->op == SpvOpTypeStruct ? index : 0];
}

/* Returns 0 for a type that has no parts. */
static uint32_t part_count(const struct spirv_binary *b, const struct spirv_instruction *type)
{
    if (type->op == SpvOpTypeArray) {
        const struct spirv_instruction *length = spirv_definition(b, type->operands.items[1]);
        return length->op == SpvOpConstant || length->op == SpvOpSpecConstant
                   ? length->operands.items[0]
                   : 0;
    }
    if (type->op == SpvOpTypeVector)
        return type->operands.items[1];
    return type->op == SpvOpTypeStruct ? type->operands.count : 0;
}

static uint32_t extract(struct spirv_binary *b, uint32_t whole, uint32_t index)
{
    return emit(b, SpvOpCompositeExtract, part_type(type_of(b, whole), index),
                SPIRV_WORDS(whole, index));
}

static uint32_t insert(struct spirv_binary *b, uint32_t whole, uint32_t part, uint32_t index)
{
    return emit(b, SpvOpCompositeInsert, type_of(b, whole)->id, SPIRV_WORDS(part, whole, index));
}

/* The translator takes the parts for constants. A vector may be made of shorter vectors. */
static uint32_t construct(struct spirv_binary *b, const struct spirv_instruction *old)
{
    bool is_vector = spirv_definition(b, old->type)->op == SpvOpTypeVector;
    uint32_t whole = undefined(b, old->type), next = 0;
    for (unsigned i = 0; i < old->operands.count; i++) {
        uint32_t part = old->operands.items[i];
        uint32_t lanes = is_vector ? part_count(b, type_of(b, part)) : 0;
        if (!lanes)
            whole = insert(b, whole, part, next++);
        for (uint32_t lane = 0; lane < lanes; lane++)
            whole = insert(b, whole, extract(b, part, lane), next++);
    }
    return whole;
}

/* For two vectors of different lengths. */
static uint32_t shuffle(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const uint32_t *operands = old->operands.items;
    uint32_t whole = undefined(b, old->type), first = part_count(b, type_of(b, operands[0]));
    for (unsigned i = 2; i < old->operands.count; i++) {
        if (operands[i] == UNDEFINED_LANE)
            continue;
        uint32_t lane = operands[i] < first ? extract(b, operands[0], operands[i])
                                            : extract(b, operands[1], operands[i] - first);
        whole = insert(b, whole, lane, i - 2);
    }
    return whole;
}

static uint32_t copy_as(struct spirv_binary *b, uint32_t value, uint32_t type_id)
{
    if (type_of(b, value)->id == type_id)
        return value;
    const struct spirv_instruction *type = spirv_definition(b, type_id);
    uint32_t whole = undefined(b, type_id);
    for (uint32_t i = 0; i < part_count(b, type); i++)
        whole = insert(b, whole, copy_as(b, extract(b, value, i), part_type(type, i)), i);
    return whole;
}

static uint32_t address_type(struct spirv_binary *b, uint32_t bits)
{
    if (bits == 64)
        spirv_require(b, SpvCapabilityInt64);
    return spirv_type(b, SpvOpTypeInt, SPIRV_WORDS(bits, 0));
}

static uint32_t address_of(struct spirv_binary *b, uint32_t pointer, uint32_t bits)
{
    return emit(b, SpvOpConvertPtrToU, address_type(b, bits), SPIRV_WORDS(pointer));
}

static uint32_t compare_pointers(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t left = address_of(b, old->operands.items[0], 64);
    uint32_t right = address_of(b, old->operands.items[1], 64);
    return emit(b, old->op == SpvOpPtrEqual ? SpvOpIEqual : SpvOpINotEqual, old->type,
                SPIRV_WORDS(left, right));
}

static uint32_t subtract_pointers(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t type = address_type(b, 64), base = old->operands.items[1];
    uint32_t one = spirv_add_value(b, SPIRV_GLOBALS, SpvOpConstant, type, SPIRV_WORDS(1, 0))->id;
    uint32_t next = emit(b, SpvOpPtrAccessChain, type_of(b, base)->id, SPIRV_WORDS(base, one));
    uint32_t start = address_of(b, base, 64), end = address_of(b, old->operands.items[0], 64);
    uint32_t size = emit(b, SpvOpISub, type, SPIRV_WORDS(address_of(b, next, 64), start));
    uint32_t bytes = emit(b, SpvOpISub, type, SPIRV_WORDS(end, start));
    uint32_t count = emit(b, SpvOpSDiv, type, SPIRV_WORDS(bytes, size));
    return old->type == type ? count : emit(b, SpvOpSConvert, old->type, SPIRV_WORDS(count));
}

/* Returns 0 unless the cast is between a pointer and an integer or a vector. */
static uint32_t cast_bits(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t value = old->operands.items[0];
    const struct spirv_instruction *from = type_of(b, value), *to = spirv_definition(b, old->type);
    if ((from->op == SpvOpTypePointer) == (to->op == SpvOpTypePointer))
        return 0;
    const struct spirv_instruction *number = from->op == SpvOpTypePointer ? to : from;
    if (number->op != SpvOpTypeVector)
        return emit(b, number == to ? SpvOpConvertPtrToU : SpvOpConvertUToPtr, to->id,
                    SPIRV_WORDS(value));
    uint32_t bits =
        part_count(b, number) * spirv_definition(b, part_type(number, 0))->operands.items[0];
    if (number == to)
        return emit(b, SpvOpBitcast, to->id, SPIRV_WORDS(address_of(b, value, bits)));
    uint32_t address = emit(b, SpvOpBitcast, address_type(b, bits), SPIRV_WORDS(value));
    return emit(b, SpvOpConvertUToPtr, to->id, SPIRV_WORDS(address));
}

/* Returns the value that replaces `old`, or 0 to keep it. */
static uint32_t expand(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const uint32_t *operands = old->operands.items;
    switch (old->op) {
    case SpvOpCompositeConstruct:
        return construct(b, old);
    case SpvOpVectorShuffle:
        return type_of(b, operands[0]) == type_of(b, operands[1]) ? 0 : shuffle(b, old);
    case SpvOpCopyLogical:
        return copy_as(b, operands[0], old->type);
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
        return compare_pointers(b, old);
    case SpvOpPtrDiff:
        return subtract_pointers(b, old);
    case SpvOpBitcast:
        return cast_bits(b, old);
    default:
        return 0;
    }
}

/* The number of words of a memory operand that starts with `mask`. */
static unsigned access_length(uint32_t mask)
{
    return mask & SpvMemoryAccessAlignedMask ? 2 : 1;
}

/* A copy has its target's memory operand from `first` on, and then perhaps its source's. */
static unsigned source_access(const struct spirv_instruction *copy, unsigned first)
{
    unsigned count = copy->operands.count;
    unsigned second = first < count ? first + access_length(copy->operands.items[first]) : count;
    return second < count ? second : first;
}

static void add_access(struct spirv_binary *b, struct spirv_instruction *instruction,
                       const struct spirv_instruction *copy, unsigned at)
{
    for (unsigned i = 0; at < copy->operands.count && i < access_length(copy->operands.items[at]);
         i++)
        LIST_PUSH(b->arena, instruction->operands, copy->operands.items[at + i]);
}

static void expand_copy(struct spirv_binary *b, const struct spirv_instruction *copy)
{
    uint32_t target = copy->operands.items[0], source = copy->operands.items[1];
    struct spirv_instruction *load = spirv_add_value(
        b, SPIRV_CODE, SpvOpLoad, type_of(b, source)->operands.items[1], SPIRV_WORDS(source));
    add_access(b, load, copy, source_access(copy, 2));
    add_access(b, spirv_add(b, SPIRV_CODE, SpvOpStore, SPIRV_WORDS(target, load->id)), copy, 2);
}

static void merge_accesses(struct spirv_instruction *copy)
{
    uint32_t *operands = copy->operands.items;
    unsigned second = source_access(copy, 3);
    if (second == 3)
        return;
    operands[3] = (operands[3] | operands[second]) & SpvMemoryAccessVolatileMask;
    copy->operands.count = 4;
}

void input_simplify_spirv_code(struct spirv_binary *binary)
{
    spirv_instructions code = binary->sections[SPIRV_CODE];
    binary->sections[SPIRV_CODE] = (spirv_instructions){0};
    for (unsigned i = 0; i < code.count; i++) {
        struct spirv_instruction *instruction = code.items[i];
        if (instruction->op == SpvOpCopyMemory) {
            expand_copy(binary, instruction);
            continue;
        }
        if (instruction->op == SpvOpCopyMemorySized)
            merge_accesses(instruction);
        uint32_t value = expand(binary, instruction);
        if (value) {
            instruction->op = SpvOpCopyObject;
            instruction->operands = (spirv_words){0};
            LIST_PUSH(binary->arena, instruction->operands, value);
        }
        LIST_PUSH(binary->arena, binary->sections[SPIRV_CODE], instruction);
    }
}
