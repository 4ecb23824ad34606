#include "portable/spirv/values.h"

#include <string.h>

#define STANDARD_SET "OpenCL.std"

const struct spirv_instruction *spirv_type_of(const struct spirv_binary *b, uint32_t value)
{
    return spirv_definition(b, spirv_definition(b, value)->type);
}

const struct spirv_instruction *spirv_scalar_type(const struct spirv_binary *b, uint32_t type)
{
    const struct spirv_instruction *whole = spirv_definition(b, type);
    return whole->op == SpvOpTypeVector ? spirv_definition(b, whole->operands.items[0]) : whole;
}

uint32_t spirv_type_like(struct spirv_binary *b, uint32_t type, uint32_t scalar)
{
    const struct spirv_instruction *whole = spirv_definition(b, type);
    return whole->op == SpvOpTypeVector
               ? spirv_type(b, SpvOpTypeVector, SPIRV_WORDS(scalar, whole->operands.items[1]))
               : scalar;
}

uint32_t spirv_part_type(const struct spirv_instruction *type, uint32_t index)
{
    index = type->op == SpvOpTypeStruct ? index : 0;
    return index < type->operands.count ? type->operands.items[index] : 0;
}

bool spirv_is_scalar_type(const struct spirv_instruction *type)
{
    return type->op == SpvOpTypeBool || type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat;
}

void spirv_set_scalar(struct spirv_binary *b, struct spirv_instruction *constant, uint64_t bits)
{
    const struct spirv_instruction *type = spirv_definition(b, constant->type);
    constant->operands.count = 0;
    if (type->op == SpvOpTypeBool) {
        constant->op = bits ? SpvOpConstantTrue : SpvOpConstantFalse;
        return;
    }
    uint32_t width = type->operands.items[0];
    constant->op = SpvOpConstant;
    LIST_PUSH(b->arena, constant->operands,
              (uint32_t)(width < 32 ? bits & ((1U << width) - 1) : bits));
    if (width > 32)
        LIST_PUSH(b->arena, constant->operands, (uint32_t)(bits >> 32));
}

uint32_t spirv_constant(struct spirv_binary *b, uint32_t type_id, uint64_t bits)
{
    const struct spirv_instruction *type = spirv_definition(b, type_id);
    uint32_t lane =
        type->op == SpvOpTypeVector ? spirv_constant(b, type->operands.items[0], bits) : 0;
    struct spirv_instruction *constant =
        spirv_add_value(b, SPIRV_GLOBALS, SpvOpConstantComposite, type_id, NULL, 0);
    if (!lane)
        spirv_set_scalar(b, constant, bits);
    for (uint32_t i = 0; lane && i < type->operands.items[1]; i++)
        LIST_PUSH(b->arena, constant->operands, lane);
    return constant->id;
}

bool spirv_read_constant(const struct spirv_binary *b, uint32_t id, uint64_t *bits)
{
    const struct spirv_instruction *constant = spirv_definition(b, id);
    const spirv_words *words = &constant->operands;
    switch (constant->op) {
    case SpvOpConstant:
    case SpvOpSpecConstant:
        *bits = words->items[0] | (words->count > 1 ? (uint64_t)words->items[1] << 32 : 0);
        return true;
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        *bits = 1;
        return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull:
        *bits = 0;
        return spirv_is_scalar_type(spirv_type_of(b, id));
    default:
        return false;
    }
}

uint32_t spirv_emit(struct spirv_binary *b, SpvOp op, uint32_t type, const uint32_t *operands,
                    unsigned count)
{
    return spirv_add_value(b, SPIRV_CODE, op, type, operands, count)->id;
}

uint32_t spirv_emit_standard(struct spirv_binary *b, uint32_t which, uint32_t type,
                             const uint32_t *operands, unsigned count)
{
    uint32_t set = spirv_named(b, SPIRV_IMPORTS, SpvOpExtInstImport, STANDARD_SET);
    struct spirv_instruction *call =
        spirv_add_value(b, SPIRV_CODE, SpvOpExtInst, type, SPIRV_WORDS(set, which));
    for (unsigned i = 0; i < count; i++)
        LIST_PUSH(b->arena, call->operands, operands[i]);
    return call->id;
}

bool spirv_is_standard(const struct spirv_binary *b, const struct spirv_instruction *instruction)
{
    if (instruction->op != SpvOpExtInst)
        return false;
    const struct spirv_instruction *set = spirv_definition(b, instruction->operands.items[0]);
    return set->op == SpvOpExtInstImport && strcmp(spirv_string(set, 0), STANDARD_SET) == 0;
}

uint32_t spirv_undefined(struct spirv_binary *b, uint32_t type)
{
    return spirv_add_value(b, SPIRV_GLOBALS, SpvOpUndef, type, NULL, 0)->id;
}

uint32_t spirv_compare(struct spirv_binary *b, SpvOp op, uint32_t left, uint32_t right)
{
    uint32_t type =
        spirv_type_like(b, spirv_type_of(b, left)->id, spirv_type(b, SpvOpTypeBool, NULL, 0));
    return spirv_emit(b, op, type, SPIRV_WORDS(left, right));
}

uint32_t spirv_resize(struct spirv_binary *b, uint32_t value, uint32_t type)
{
    return spirv_type_of(b, value)->id == type
               ? value
               : spirv_emit(b, SpvOpUConvert, type, SPIRV_WORDS(value));
}

uint32_t spirv_spread(struct spirv_binary *b, uint32_t scalar, uint32_t type)
{
    uint32_t vector = spirv_undefined(b, type);
    for (uint32_t lane = 0; lane < spirv_definition(b, type)->operands.items[1]; lane++)
        vector = spirv_emit(b, SpvOpCompositeInsert, type, SPIRV_WORDS(scalar, vector, lane));
    return vector;
}

void spirv_become(struct spirv_binary *b, struct spirv_instruction *instruction, uint32_t value)
{
    instruction->op = SpvOpCopyObject;
    instruction->operands = (spirv_words){0};
    LIST_PUSH(b->arena, instruction->operands, value);
}

void spirv_edit(struct spirv_binary *b, enum spirv_section section,
                void (*edit)(struct spirv_binary *, struct spirv_instruction *))
{
    spirv_instructions old = b->sections[section];
    b->sections[section] = (spirv_instructions){0};
    for (unsigned i = 0; i < old.count; i++) {
        edit(b, old.items[i]);
        LIST_PUSH(b->arena, b->sections[section], old.items[i]);
    }
}
