/* Respell instructions that are valid SPIR-V, and that Debian's translator aborts on.
 *
 * Each becomes a run of simpler ones, and then a copy of their result that keeps its id.
 */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/values.h"

#define UNDEFINED_LANE UINT32_MAX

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
    return spirv_emit(b, SpvOpCompositeExtract, spirv_part_type(spirv_type_of(b, whole), index),
                      SPIRV_WORDS(whole, index));
}

static uint32_t insert(struct spirv_binary *b, uint32_t whole, uint32_t part, uint32_t index)
{
    return spirv_emit(b, SpvOpCompositeInsert, spirv_type_of(b, whole)->id,
                      SPIRV_WORDS(part, whole, index));
}

/* The translator takes the parts for constants. A vector may be made of shorter vectors. */
static uint32_t construct(struct spirv_binary *b, const struct spirv_instruction *old)
{
    bool is_vector = spirv_definition(b, old->type)->op == SpvOpTypeVector;
    uint32_t whole = spirv_undefined(b, old->type), next = 0;
    for (unsigned i = 0; i < old->operands.count; i++) {
        uint32_t part = old->operands.items[i];
        uint32_t lanes = is_vector ? part_count(b, spirv_type_of(b, part)) : 0;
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
    uint32_t whole = spirv_undefined(b, old->type),
             first = part_count(b, spirv_type_of(b, operands[0]));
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
    if (spirv_type_of(b, value)->id == type_id)
        return value;
    const struct spirv_instruction *type = spirv_definition(b, type_id);
    uint32_t whole = spirv_undefined(b, type_id);
    for (uint32_t i = 0; i < part_count(b, type); i++)
        whole = insert(b, whole, copy_as(b, extract(b, value, i), spirv_part_type(type, i)), i);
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
    return spirv_emit(b, SpvOpConvertPtrToU, address_type(b, bits), SPIRV_WORDS(pointer));
}

static uint32_t compare_pointers(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t left = address_of(b, old->operands.items[0], 64);
    uint32_t right = address_of(b, old->operands.items[1], 64);
    return spirv_emit(b, old->op == SpvOpPtrEqual ? SpvOpIEqual : SpvOpINotEqual, old->type,
                      SPIRV_WORDS(left, right));
}

/* The size of what `base` points to, in 64 bits. */
static uint32_t size_of(struct spirv_binary *b, uint32_t base)
{
    uint32_t type = address_type(b, 64), one = spirv_constant(b, type, 1);
    uint32_t next =
        spirv_emit(b, SpvOpPtrAccessChain, spirv_type_of(b, base)->id, SPIRV_WORDS(base, one));
    uint32_t start = address_of(b, base, 64);
    return spirv_emit(b, SpvOpISub, type, SPIRV_WORDS(address_of(b, next, 64), start));
}

static uint32_t subtract_pointers(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t type = address_type(b, 64), base = old->operands.items[1], size = size_of(b, base);
    uint32_t start = address_of(b, base, 64), end = address_of(b, old->operands.items[0], 64);
    uint32_t bytes = spirv_emit(b, SpvOpISub, type, SPIRV_WORDS(end, start));
    uint32_t count = spirv_emit(b, SpvOpSDiv, type, SPIRV_WORDS(bytes, size));
    return old->type == type ? count : spirv_emit(b, SpvOpSConvert, old->type, SPIRV_WORDS(count));
}

/* Returns 0 unless the cast is between a pointer and an integer or a vector. */
static uint32_t cast_bits(struct spirv_binary *b, const struct spirv_instruction *old)
{
    uint32_t value = old->operands.items[0];
    const struct spirv_instruction *from = spirv_type_of(b, value),
                                   *to = spirv_definition(b, old->type);
    if ((from->op == SpvOpTypePointer) == (to->op == SpvOpTypePointer))
        return 0;
    const struct spirv_instruction *number = from->op == SpvOpTypePointer ? to : from;
    if (number->op != SpvOpTypeVector)
        return spirv_emit(b, number == to ? SpvOpConvertPtrToU : SpvOpConvertUToPtr, to->id,
                          SPIRV_WORDS(value));
    uint32_t bits =
        part_count(b, number) * spirv_definition(b, spirv_part_type(number, 0))->operands.items[0];
    if (number == to)
        return spirv_emit(b, SpvOpBitcast, to->id, SPIRV_WORDS(address_of(b, value, bits)));
    uint32_t address = spirv_emit(b, SpvOpBitcast, address_type(b, bits), SPIRV_WORDS(value));
    return spirv_emit(b, SpvOpConvertUToPtr, to->id, SPIRV_WORDS(address));
}

/* Returns 0 unless the path that starts at operand `first` ends at a lane of a vector inside the
 * composite that the operand before it names. Otherwise returns that vector. */
static uint32_t inner_vector(struct spirv_binary *b, const struct spirv_instruction *old,
                             unsigned first)
{
    const uint32_t *path = old->operands.items + first;
    unsigned length = old->operands.count - first;
    const struct spirv_instruction *type = spirv_type_of(b, path[-1]);
    for (unsigned i = 0; i + 1 < length; i++)
        type = spirv_definition(b, spirv_part_type(type, path[i]));
    if (length < 2 || type->op != SpvOpTypeVector)
        return 0;
    return spirv_emit(b, SpvOpCompositeExtract, type->id, path - 1, length);
}

/* LLVM reaches into vectors and into other composites with different instructions. */
static void split_path(struct spirv_binary *b, struct spirv_instruction *old)
{
    uint32_t *operands = old->operands.items, lane = operands[old->operands.count - 1];
    uint32_t vector = inner_vector(b, old, old->op == SpvOpCompositeInsert ? 2 : 1);
    if (vector && old->op == SpvOpCompositeInsert) {
        operands[0] = insert(b, vector, operands[0], lane);
        old->operands.count--;
    } else if (vector) {
        operands[0] = vector;
        operands[1] = lane;
        old->operands.count = 2;
    }
}

static bool is_lane_of_built_in(const struct spirv_binary *b, const struct spirv_instruction *chain)
{
    bool steps_first = chain->op == SpvOpPtrAccessChain || chain->op == SpvOpInBoundsPtrAccessChain;
    if (!steps_first && chain->op != SpvOpAccessChain && chain->op != SpvOpInBoundsAccessChain)
        return false;
    const struct spirv_instruction *base = spirv_definition(b, chain->operands.items[0]);
    return base->op == SpvOpVariable && base->operands.items[0] == SpvStorageClassInput &&
           chain->operands.count == 2U + steps_first;
}

/* The translator turns only a load of a whole built-in variable into calls. */
static uint32_t load_lane(struct spirv_binary *b, const struct spirv_instruction *old)
{
    const struct spirv_instruction *chain = spirv_definition(b, old->operands.items[0]);
    if (!is_lane_of_built_in(b, chain))
        return 0;
    uint32_t variable = chain->operands.items[0];
    uint32_t whole = spirv_emit(b, SpvOpLoad, spirv_type_of(b, variable)->operands.items[1],
                                SPIRV_WORDS(variable));
    return spirv_emit(b, SpvOpVectorExtractDynamic, old->type,
                      SPIRV_WORDS(whole, chain->operands.items[chain->operands.count - 1]));
}

static uint32_t image_of(const struct spirv_binary *b, uint32_t sampled)
{
    const struct spirv_instruction *pair = spirv_definition(b, sampled);
    return pair->op == SpvOpSampledImage ? pair->operands.items[0] : 0;
}

/* Clang 22 may point to a whole array, and its stride of 1 has 32 bits whatever the count has. The
 * validator looks at neither. */
static void type_group_copy(struct spirv_binary *b, uint32_t *operands)
{
    for (unsigned i = 1; i <= 2; i++) {
        const struct spirv_instruction *pointer = spirv_type_of(b, operands[i]);
        if (pointer->op != SpvOpTypePointer)
            return;
        const struct spirv_instruction *element = spirv_definition(b, pointer->operands.items[1]);
        while (element->op == SpvOpTypeArray)
            element = spirv_definition(b, spirv_part_type(element, 0));
        operands[i] = spirv_cast_pointer(b, operands[i], element->id);
    }
    operands[4] = spirv_resize(b, operands[4], spirv_type_of(b, operands[3])->id);
}

/* Returns the value that replaces `old`, or 0 to keep it. */
static uint32_t expand(struct spirv_binary *b, struct spirv_instruction *old)
{
    const uint32_t *operands = old->operands.items;
    switch (old->op) {
    case SpvOpCompositeConstruct:
        return construct(b, old);
    case SpvOpVectorShuffle:
        return spirv_type_of(b, operands[0]) == spirv_type_of(b, operands[1]) ? 0 : shuffle(b, old);
    case SpvOpCopyLogical:
        return copy_as(b, operands[0], old->type);
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
        return compare_pointers(b, old);
    case SpvOpPtrDiff:
        return subtract_pointers(b, old);
    case SpvOpBitcast:
        return cast_bits(b, old);
    case SpvOpSizeOf:
        return spirv_resize(b, size_of(b, operands[0]), old->type);
    case SpvOpLoad:
        return load_lane(b, old);
    case SpvOpGroupAsyncCopy:
        type_group_copy(b, old->operands.items);
        return 0;
    case SpvOpImage:
        return image_of(b, operands[0]);
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
        split_path(b, old);
        return 0;
    default:
        return input_expand_spirv_arithmetic(b, old);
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
        b, SPIRV_CODE, SpvOpLoad, spirv_type_of(b, source)->operands.items[1], SPIRV_WORDS(source));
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

/* The translator would make one variable, which all calls and all work-items share. */
static void store_first_value(struct spirv_binary *b, struct spirv_instruction *old)
{
    struct spirv_instruction *variable =
        spirv_add(b, SPIRV_CODE, SpvOpVariable, old->operands.items, 1);
    variable->type = old->type;
    variable->id = old->id;
    b->definitions.items[old->id] = variable;
    old->op = SpvOpStore;
    old->operands.items[0] = old->id;
    old->type = old->id = 0;
}

/* It is only a hint, and the translator takes an access that has it for one with a level of detail.
 */
static void drop_nontemporal(struct spirv_instruction *access, unsigned mask)
{
    if (access->operands.count <= mask)
        return;
    access->operands.items[mask] &= ~(uint32_t)SpvImageOperandsNontemporalMask;
    if (!access->operands.items[mask])
        access->operands.count = mask;
}

static void simplify(struct spirv_binary *b, struct spirv_instruction *instruction)
{
    if (instruction->op == SpvOpCopyMemory) {
        expand_copy(b, instruction);
        instruction->op = SpvOpNop;
    }
    if (instruction->op == SpvOpVariable && instruction->operands.count > 1)
        store_first_value(b, instruction);
    if (instruction->op == SpvOpCopyMemorySized)
        merge_accesses(instruction);
    if (instruction->op == SpvOpImageSampleExplicitLod || instruction->op == SpvOpImageRead ||
        instruction->op == SpvOpImageWrite)
        drop_nontemporal(instruction, instruction->op == SpvOpImageWrite ? 3 : 2);
    uint32_t value = expand(b, instruction);
    if (value)
        spirv_become(b, instruction, value);
}

void input_simplify_spirv_code(struct spirv_binary *binary)
{
    spirv_edit(binary, SPIRV_CODE, simplify);
    const spirv_instructions *code = &binary->sections[SPIRV_CODE];
    for (unsigned i = 0; i < code->count; i++)
        if (code->items[i]->op == SpvOpNoLine || is_lane_of_built_in(binary, code->items[i]))
            code->items[i]->op = SpvOpNop;
}
