#include "portable/spirv/repairs.h"

#include <string.h>

static bool is_number(const struct spirv_instruction *type, SpvOp op, unsigned bits)
{
    return type->op == op && type->operands.items[0] == bits;
}

void spirv_spell_out_zeros(struct spirv_binary *binary)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_GLOBALS].count; i++) {
        struct spirv_instruction *constant = binary->sections[SPIRV_GLOBALS].items[i];
        const struct spirv_instruction *type = spirv_definition(binary, constant->type);
        if (constant->op != SpvOpConstantNull)
            continue;
        if (type->op == SpvOpTypeBool)
            constant->op = SpvOpConstantFalse;
        if (type->op != SpvOpTypeInt && type->op != SpvOpTypeFloat)
            continue;
        constant->op = SpvOpConstant;
        for (unsigned bits = 0; bits < type->operands.items[0]; bits += 32)
            LIST_PUSH(binary->arena, constant->operands, 0);
    }
}

/* The name that an instruction gives, or "". */
static const char *name_in(const struct spirv_instruction *note)
{
    if (note->op == SpvOpDecorate && note->operands.items[1] == SpvDecorationLinkageAttributes)
        return spirv_string(note, 2);
    return note->op == SpvOpName ? spirv_string(note, 1) : "";
}

void spirv_unname_helpers(struct spirv_binary *binary, const char *prefix)
{
    for (int section = SPIRV_NAMES; section <= SPIRV_DECORATIONS; section++) {
        for (unsigned i = 0; i < binary->sections[section].count; i++) {
            struct spirv_instruction *note = binary->sections[section].items[i];
            if (strncmp(name_in(note), prefix, strlen(prefix)) == 0)
                note->op = SpvOpNop;
        }
    }
}

static void require_for_type(struct spirv_binary *binary, const struct spirv_instruction *type)
{
    if (is_number(type, SpvOpTypeInt, 8))
        spirv_require(binary, SpvCapabilityInt8);
    if (is_number(type, SpvOpTypeInt, 16))
        spirv_require(binary, SpvCapabilityInt16);
    if (is_number(type, SpvOpTypeInt, 64))
        spirv_require(binary, SpvCapabilityInt64);
    if (is_number(type, SpvOpTypeFloat, 16))
        spirv_require(binary, SpvCapabilityFloat16Buffer);
    if (is_number(type, SpvOpTypeFloat, 64))
        spirv_require(binary, SpvCapabilityFloat64);
    if (type->op == SpvOpTypePointer && type->operands.items[0] == SpvStorageClassGeneric)
        spirv_require(binary, SpvCapabilityGenericPointer);
    if (type->op == SpvOpTypeQueue || type->op == SpvOpTypeDeviceEvent)
        spirv_require(binary, SpvCapabilityDeviceEnqueue);
    if (type->op == SpvOpTypeVector && type->operands.items[1] > 4)
        spirv_require(binary, SpvCapabilityVector16);
}

static void require_for_value(struct spirv_binary *binary, const struct spirv_instruction *value)
{
    const struct spirv_instruction *type = spirv_definition(binary, value->type);
    if (value->op == SpvOpAtomicStore)
        type = spirv_definition(binary, spirv_definition(binary, value->operands.items[3])->type);
    if (type->op == SpvOpTypeVector)
        type = spirv_definition(binary, type->operands.items[0]);
    if (is_number(type, SpvOpTypeFloat, 16))
        spirv_require(binary, SpvCapabilityFloat16);
    if (value->op == SpvOpGroupAll || value->op == SpvOpGroupAny)
        spirv_require(binary, SpvCapabilityGroups);
    if (value->op >= SpvOpEnqueueMarker && value->op <= SpvOpBuildNDRange)
        spirv_require(binary, SpvCapabilityDeviceEnqueue);
    if (is_number(type, SpvOpTypeInt, 64) && value->op >= SpvOpAtomicLoad &&
        value->op <= SpvOpAtomicXor)
        spirv_require(binary, SpvCapabilityInt64Atomics);
}

void spirv_require_for_types(struct spirv_binary *binary)
{
    for (int section = SPIRV_GLOBALS; section <= SPIRV_CODE; section++) {
        for (unsigned i = 0; i < binary->sections[section].count; i++) {
            require_for_type(binary, binary->sections[section].items[i]);
            require_for_value(binary, binary->sections[section].items[i]);
        }
    }
}

void spirv_require_extension(struct spirv_binary *binary, const char *name)
{
    spirv_instructions others = binary->sections[SPIRV_IMPORTS];
    for (unsigned i = 0; i < others.count; i++)
        if (others.items[i]->op == SpvOpExtension &&
            strcmp(spirv_string(others.items[i], 0), name) == 0)
            return;
    /* Extensions come before imports. */
    binary->sections[SPIRV_IMPORTS] = (spirv_instructions){0};
    spirv_append_string(binary, spirv_add(binary, SPIRV_IMPORTS, SpvOpExtension, NULL, 0), name);
    for (unsigned i = 0; i < others.count; i++)
        LIST_PUSH(binary->arena, binary->sections[SPIRV_IMPORTS], others.items[i]);
}
