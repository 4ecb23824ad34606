/* Edits to a SPIR-V module as a whole. */
#include "ir/input/spirv_edits.h"

enum {
    /* Translators before this one refuse a module for saying that it is later than 1.4. */
    FIRST_TO_READ_1_6 = 19,
    VERSION_1_4 = 0x10400,
    SOURCE_VERSION_2_0 = 200000
};

static bool is_scalar_type(const struct spirv_instruction *type)
{
    return type->op == SpvOpTypeBool || type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat;
}

static void set_scalar(struct spirv_binary *binary, struct spirv_instruction *constant,
                       uint64_t bits)
{
    const struct spirv_instruction *type = spirv_definition(binary, constant->type);
    constant->operands.count = 0;
    if (type->op == SpvOpTypeBool) {
        constant->op = bits ? SpvOpConstantTrue : SpvOpConstantFalse;
        return;
    }
    uint32_t width = type->operands.items[0];
    constant->op = SpvOpConstant;
    LIST_PUSH(binary->arena, constant->operands,
              (uint32_t)(width < 32 ? bits & ((1U << width) - 1) : bits));
    if (width > 32)
        LIST_PUSH(binary->arena, constant->operands, (uint32_t)(bits >> 32));
}

/* SPIR-V's integers have no sign, so either reading of the bits will do. */
static bool fits(const struct ir_spec_constant *value, uint32_t width)
{
    if (value->real_width)
        return value->real_width == width;
    if (width >= 64)
        return true;
    return value->is_negative ? ~value->bits >> (width - 1) == 0 : value->bits >> width == 0;
}

static void specialise(struct spirv_binary *binary, const struct ir_spec_constant *value,
                       const char *name, struct diag *diag)
{
    bool found = false;
    const spirv_instructions *decorations = &binary->sections[SPIRV_DECORATIONS];
    for (unsigned i = 0; i < decorations->count; i++) {
        const uint32_t *operands = decorations->items[i]->operands.items;
        if (decorations->items[i]->op != SpvOpDecorate || operands[1] != SpvDecorationSpecId ||
            operands[2] != value->id)
            continue;
        struct spirv_instruction *constant = binary->definitions.items[operands[0]];
        const struct spirv_instruction *type = spirv_definition(binary, constant->type);
        if (!is_scalar_type(type))
            continue;
        if (type->op != SpvOpTypeBool && !fits(value, type->operands.items[0]))
            diag_error(diag, NOWHERE,
                       "the value does not fit specialisation constant %u of '%s', "
                       "which has %u bits",
                       value->id, name, type->operands.items[0]);
        set_scalar(binary, constant, value->bits);
        found = true;
    }
    if (!found)
        diag_error(diag, NOWHERE, "'%s' has no specialisation constant with the id %u", name,
                   value->id);
}

static bool is_for_opencl(const struct spirv_binary *binary)
{
    const spirv_instructions *entries = &binary->sections[SPIRV_ENTRIES];
    for (unsigned i = 0; i < entries->count; i++)
        if (entries->items[i]->op == SpvOpMemoryModel)
            return entries->items[i]->operands.items[1] == SpvMemoryModelOpenCL;
    return false;
}

static bool is_still_special(const struct spirv_instruction *constant)
{
    return constant->op >= SpvOpSpecConstantTrue && constant->op <= SpvOpSpecConstant;
}

static void simplify_decoration(const struct spirv_binary *binary,
                                struct spirv_instruction *decoration)
{
    uint32_t *operands = decoration->operands.items;
    /* LLVM's back end writes an alignment of 128 as -128, and a greater one as 0. */
    if (operands[1] == SpvDecorationAlignment)
        operands[2] &= -operands[2];
    if ((operands[1] == SpvDecorationAlignment && !operands[2]) ||
        (operands[1] == SpvDecorationSpecId &&
         !is_still_special(spirv_definition(binary, operands[0]))))
        decoration->op = SpvOpNop;
}

/* Removes or respells what older translators abort on. */
static void simplify_declaration(struct spirv_binary *binary, struct spirv_instruction *declaration)
{
    switch (declaration->op) {
    case SpvOpConstantNull:
        if (is_scalar_type(spirv_definition(binary, declaration->type)))
            set_scalar(binary, declaration, 0);
        break;
    case SpvOpDecorate:
        simplify_decoration(binary, declaration);
        break;
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpModuleProcessed:
    case SpvOpSourceContinued:
        declaration->op = SpvOpNop; /* they are only remarks */
        break;
    default:
        break;
    }
}

static void edit(struct spirv_binary *binary, const struct ir_input *input, unsigned version,
                 struct diag *diag)
{
    for (unsigned i = 0; i < input->constant_count; i++)
        specialise(binary, &input->constants[i], input->name, diag);
    if (version < FIRST_TO_READ_1_6 && binary->version > VERSION_1_4)
        binary->version = VERSION_1_4;
    for (unsigned i = 0; i < binary->sections[SPIRV_GLOBALS].count; i++)
        simplify_declaration(binary, binary->sections[SPIRV_GLOBALS].items[i]);
    for (unsigned i = 0; i < binary->sections[SPIRV_DECORATIONS].count; i++)
        simplify_declaration(binary, binary->sections[SPIRV_DECORATIONS].items[i]);
    input_simplify_spirv_code(binary);
}

static bool has_capability(const struct spirv_binary *binary, SpvCapability capability)
{
    const spirv_instructions *all = &binary->sections[SPIRV_CAPABILITIES];
    for (unsigned i = 0; i < all->count; i++)
        if (all->items[i]->operands.items[0] == capability)
            return true;
    return false;
}

static bool is_of_opencl_2(const struct spirv_binary *binary,
                           const struct spirv_instruction *instruction)
{
    const uint32_t *operands = instruction->operands.items;
    switch (instruction->op) {
    case SpvOpSource: /* Clang casts to a generic pointer even for 1.2's wait_group_events. */
        return (operands[0] != SpvSourceLanguageOpenCL_C || operands[1] >= SOURCE_VERSION_2_0) &&
               has_capability(binary, SpvCapabilityGenericPointer);
    case SpvOpAtomicLoad:
    case SpvOpAtomicStore:
    case SpvOpAtomicFlagTestAndSet:
    case SpvOpAtomicFlagClear:
        return true;
    default:
        return false;
    }
}

static bool needs_opencl_2(const struct spirv_binary *binary)
{
    for (int section = 0; section < SPIRV_SECTION_COUNT; section++)
        for (unsigned i = 0; i < binary->sections[section].count; i++)
            if (is_of_opencl_2(binary, binary->sections[section].items[i]))
                return true;
    return has_capability(binary, SpvCapabilityGroups);
}

bool input_edit_spirv(const struct ir_input *input, unsigned version, struct edited_spirv *result,
                      struct diag *diag)
{
    struct arena arena = {0};
    struct text bytes = {0};
    struct spirv_binary binary;
    unsigned errors = diag->errors;
    text_append(&bytes, input->bytes, input->size);
    if (spirv_parse(&arena, &bytes, &binary) && is_for_opencl(&binary)) {
        edit(&binary, input, version, diag);
        spirv_serialise(&binary, &result->bytes);
        result->needs_opencl_2 = needs_opencl_2(&binary);
    } else {
        diag_error(diag, NOWHERE, "'%s' is SPIR-V for graphics, not for OpenCL", input->name);
    }
    text_free(&bytes);
    arena_free(&arena);
    return diag->errors == errors;
}
