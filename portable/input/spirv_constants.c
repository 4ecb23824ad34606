/* Respell the constants that Debian's translator cannot read, and give the addresses in Clang 22's
 * the types that their places call for. */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/values.h"

static uint32_t cast(struct spirv_binary *b, uint32_t pointer, uint32_t type)
{
    const struct spirv_instruction *from = spirv_type_of(b, pointer),
                                   *to = spirv_definition(b, type);
    if (from == to || from->op != SpvOpTypePointer || to->op != SpvOpTypePointer ||
        from->operands.items[0] != to->operands.items[0])
        return pointer;
    return spirv_add_value(b, SPIRV_GLOBALS, SpvOpSpecConstantOp, type,
                           SPIRV_WORDS(SpvOpBitcast, pointer))
        ->id;
}

static bool points_to_bytes(const struct spirv_binary *b, uint32_t type)
{
    const struct spirv_instruction *pointer = spirv_definition(b, type);
    if (pointer->op != SpvOpTypePointer)
        return false;
    const struct spirv_instruction *pointee = spirv_definition(b, pointer->operands.items[1]);
    return pointee->op == SpvOpTypeInt && pointee->operands.items[0] == 8;
}

/* Clang 22 writes an address within a variable as the chain (variable, 0, offset) to a byte,
 * whatever the variable's type, and the validator does not look. In an array of bytes that is right
 * too. */
static void count_in_bytes(struct spirv_binary *b, struct spirv_instruction *chain)
{
    uint32_t *operands = chain->operands.items;
    uint64_t first = 1;
    if (chain->operands.count != 4 || !points_to_bytes(b, chain->type) ||
        b->generator >> 16 != SPIRV_LLVM_BACK_END || !spirv_read_constant(b, operands[2], &first) ||
        first != 0)
        return;
    const struct spirv_instruction *base = spirv_type_of(b, operands[1]);
    const struct spirv_instruction *offset = spirv_type_of(b, operands[3]);
    if (base->op != SpvOpTypePointer || offset->op != SpvOpTypeInt)
        return;
    /* A member's index has 32 bits, and the member may well be a byte. */
    if (spirv_definition(b, base->operands.items[1])->op == SpvOpTypeStruct &&
        offset->operands.items[0] == 32)
        return;
    operands[1] = cast(b, operands[1], chain->type);
    operands[2] = operands[3];
    chain->operands.count = 3;
}

static void subtract_from_zero(struct spirv_binary *b, struct spirv_instruction *negation)
{
    const struct spirv_instruction *type = spirv_scalar_type(b, negation->type);
    if (type->op != SpvOpTypeFloat)
        return;
    uint32_t value = negation->operands.items[1];
    negation->operands.items[0] = SpvOpFSub;
    negation->operands.items[1] =
        spirv_constant(b, negation->type, 1ULL << (type->operands.items[0] - 1));
    LIST_PUSH(b->arena, negation->operands, value);
}

static void simplify(struct spirv_binary *b, struct spirv_instruction *constant)
{
    uint32_t *operands = constant->operands.items;
    const struct spirv_instruction *type = spirv_definition(b, constant->type);
    switch (constant->op) {
    case SpvOpSpecConstantOp:
        if (operands[0] == SpvOpInBoundsPtrAccessChain || operands[0] == SpvOpPtrAccessChain)
            count_in_bytes(b, constant);
        if (operands[0] == SpvOpFNegate)
            subtract_from_zero(b, constant);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (unsigned i = 0; i < constant->operands.count; i++)
            operands[i] = cast(b, operands[i], spirv_part_type(type, i));
        break;
    case SpvOpVariable:
        if (constant->operands.count > 1)
            operands[1] = cast(b, operands[1], type->operands.items[1]);
        break;
    default:
        break;
    }
}

void input_simplify_spirv_constants(struct spirv_binary *binary)
{
    spirv_edit(binary, SPIRV_GLOBALS, simplify);
}
