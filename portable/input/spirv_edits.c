/* Edits to a SPIR-V module as a whole. */
#include "portable/input/spirv_edits.h"

#include "portable/spirv/repairs.h"
#include "portable/spirv/values.h"

#include <string.h>

enum {
    /* Translators before this one refuse a module for saying that it is later than 1.4. */
    FIRST_TO_READ_1_6 = 19,
    FIRST_WITH_PIPE_TYPES = 17, /* before it, they are pointers */
    SOURCE_VERSION_2_0 = 200000
};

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
        if (!spirv_is_scalar_type(type))
            continue;
        if (type->op != SpvOpTypeBool && !fits(value, type->operands.items[0]))
            diag_error(diag, NOWHERE,
                       "the value does not fit specialisation constant %u of '%s', "
                       "which has %u bits",
                       value->id, name, type->operands.items[0]);
        spirv_set_scalar(binary, constant, value->bits);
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

/* Only the required size of a work-group changes what a kernel does. */
static void spell_out_mode(const struct spirv_binary *binary, struct spirv_instruction *mode)
{
    uint32_t *operands = mode->operands.items;
    if (operands[1] != SpvExecutionModeLocalSizeId) {
        mode->op = SpvOpNop;
        return;
    }
    uint64_t sizes[3];
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        if (!spirv_read_constant(binary, operands[2 + i], &sizes[i]))
            return;
    mode->op = SpvOpExecutionMode;
    operands[1] = SpvExecutionModeLocalSize;
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        operands[2 + i] = (uint32_t)sizes[i];
}

/* Removes or respells what older translators abort on. */
static void simplify_declaration(struct spirv_binary *binary, struct spirv_instruction *declaration)
{
    switch (declaration->op) {
    case SpvOpDecorate:
        simplify_decoration(binary, declaration);
        break;
    case SpvOpExecutionModeId:
        spell_out_mode(binary, declaration);
        break;
    case SpvOpExtension: /* they know its instruction from another */
        if (strcmp(spirv_string(declaration, 0), "SPV_EXT_shader_atomic_float16_add") == 0)
            declaration->op = SpvOpNop;
        break;
    case SpvOpNoLine:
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

void input_drop_spirv_names(struct spirv_binary *b)
{
    for (unsigned i = 0; i < b->sections[SPIRV_NAMES].count; i++) {
        struct spirv_instruction *name = b->sections[SPIRV_NAMES].items[i];
        if (name->op == SpvOpName && spirv_definition(b, name->operands.items[0])->op == SpvOpNop)
            name->op = SpvOpNop;
    }
}

/* The translator aborts if a query is made of both a pipe that is read and one that is written. */
static void query_one_pipe_type(struct spirv_binary *b, struct spirv_instruction *query)
{
    if (query->op != SpvOpGetNumPipePackets && query->op != SpvOpGetMaxPipePackets)
        return;
    uint32_t *pipe = query->operands.items;
    uint32_t type = spirv_type(b, SpvOpTypePipe, SPIRV_WORDS(SpvAccessQualifierReadOnly));
    if (spirv_type_of(b, *pipe)->id != type)
        *pipe = spirv_emit(b, SpvOpBitcast, type, pipe, 1);
}

static void edit(struct spirv_binary *binary, const struct ir_input *input, unsigned version,
                 struct diag *diag)
{
    for (unsigned i = 0; i < input->constant_count; i++)
        specialise(binary, &input->constants[i], input->name, diag);
    if (version < FIRST_TO_READ_1_6 && binary->version > SPIRV_VERSION(4))
        binary->version = SPIRV_VERSION(4);
    spirv_spell_out_zeros(binary);
    /* Only these have the types of pointers in their names. */
    if (binary->generator >> 16 == SPIRV_LLVM_BACK_END)
        spirv_unname_helpers(binary, "spirv.llvm_mem");
    for (int section = 0; section < SPIRV_CODE; section++)
        for (unsigned i = 0; i < binary->sections[section].count; i++)
            simplify_declaration(binary, binary->sections[section].items[i]);
    input_simplify_spirv_constants(binary);
    input_load_spirv_samplers(binary);
    if (version < FIRST_TO_READ_1_6)
        input_load_spirv_built_ins(binary);
    if (version < FIRST_WITH_PIPE_TYPES && input_spirv_has(binary, SpvCapabilityPipes))
        spirv_edit(binary, SPIRV_CODE, query_one_pipe_type);
    input_list_spirv_phis(binary, PHI_BY_EDGE);
    input_simplify_spirv_code(binary);
    input_drop_spirv_names(binary);
}

bool input_spirv_has(const struct spirv_binary *binary, SpvCapability capability)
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
               input_spirv_has(binary, SpvCapabilityGenericPointer);
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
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
    return input_spirv_has(binary, SpvCapabilityGroups);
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
