#include "portable/spirv/binary.h"

#include "portable/spirv/spirv_tools.h"

#include <string.h>

enum {
    MOST_IDS = 4194303 /* one of the specification's universal limits */
};

static enum spirv_section section_of(const struct spirv_binary *binary, SpvOp op)
{
    switch (op) {
    case SpvOpCapability:
        return SPIRV_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpExtInstImport:
        return SPIRV_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SPIRV_ENTRIES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SPIRV_STRINGS;
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
        return SPIRV_NAMES;
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
        return SPIRV_DECORATIONS;
    default:
        return op == SpvOpFunction || binary->sections[SPIRV_CODE].count ? SPIRV_CODE
                                                                         : SPIRV_GLOBALS;
    }
}

static spv_result_t on_header(void *user, spv_endianness_t endian, uint32_t magic, uint32_t version,
                              uint32_t generator, uint32_t bound, uint32_t reserved)
{
    (void)endian, (void)magic, (void)reserved;
    struct spirv_binary *binary = user;
    if (bound > MOST_IDS)
        return SPV_ERROR_INVALID_BINARY;
    binary->version = version;
    binary->generator = generator;
    while (binary->definitions.count < bound)
        LIST_PUSH(binary->arena, binary->definitions, NULL);
    return SPV_SUCCESS;
}

static spv_result_t on_instruction(void *user, const spv_parsed_instruction_t *parsed)
{
    struct spirv_binary *binary = user;
    if (parsed->result_id >= binary->definitions.count)
        return SPV_ERROR_INVALID_ID;
    SpvOp op = (SpvOp)parsed->opcode;
    unsigned skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
    struct spirv_instruction *instruction = spirv_add(
        binary, section_of(binary, op), op, parsed->words + skipped, parsed->num_words - skipped);
    instruction->type = parsed->type_id;
    instruction->id = parsed->result_id;
    if (instruction->id)
        binary->definitions.items[instruction->id] = instruction;
    return SPV_SUCCESS;
}

bool spirv_parse(struct arena *arena, const struct text *bytes, struct spirv_binary *binary)
{
    *binary = (struct spirv_binary){.arena = arena};
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t result =
        spvBinaryParse(context, binary, (const uint32_t *)bytes->bytes,
                       bytes->length / sizeof(uint32_t), on_header, on_instruction, NULL);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

static void write_instruction(const struct spirv_instruction *instruction, struct text *result)
{
    uint32_t start[3];
    unsigned count = 1;
    if (instruction->type)
        start[count++] = instruction->type;
    if (instruction->id)
        start[count++] = instruction->id;
    start[0] = (count + instruction->operands.count) << SpvWordCountShift | instruction->op;
    text_append(result, start, count * sizeof(uint32_t));
    text_append(result, instruction->operands.items,
                instruction->operands.count * sizeof(uint32_t));
}

void spirv_serialise(const struct spirv_binary *binary, struct text *result)
{
    const uint32_t header[] = {SpvMagicNumber, binary->version, binary->generator,
                               binary->definitions.count, 0};
    text_append(result, header, sizeof header);
    for (unsigned section = 0; section < SPIRV_SECTION_COUNT; section++)
        for (unsigned i = 0; i < binary->sections[section].count; i++)
            if (binary->sections[section].items[i]->op != SpvOpNop)
                write_instruction(binary->sections[section].items[i], result);
}

const struct spirv_instruction *spirv_definition(const struct spirv_binary *binary, uint32_t id)
{
    static const struct spirv_instruction nothing = {.op = SpvOpNop};
    return id < binary->definitions.count && binary->definitions.items[id]
               ? binary->definitions.items[id]
               : &nothing;
}

const char *spirv_string(const struct spirv_instruction *instruction, unsigned operand)
{
    return (const char *)(instruction->operands.items + operand);
}

unsigned spirv_after_string(const struct spirv_instruction *instruction, unsigned operand)
{
    return operand + (unsigned)(strlen(spirv_string(instruction, operand)) / sizeof(uint32_t)) + 1;
}

struct spirv_instruction *spirv_add(struct spirv_binary *binary, enum spirv_section section,
                                    SpvOp op, const uint32_t *operands, unsigned count)
{
    struct spirv_instruction *instruction = ARENA_NEW(binary->arena, struct spirv_instruction, 1);
    instruction->op = op;
    for (unsigned i = 0; i < count; i++)
        LIST_PUSH(binary->arena, instruction->operands, operands[i]);
    LIST_PUSH(binary->arena, binary->sections[section], instruction);
    return instruction;
}

struct spirv_instruction *spirv_add_value(struct spirv_binary *binary, enum spirv_section section,
                                          SpvOp op, uint32_t type, const uint32_t *operands,
                                          unsigned count)
{
    struct spirv_instruction *instruction = spirv_add(binary, section, op, operands, count);
    instruction->type = type;
    instruction->id = binary->definitions.count;
    LIST_PUSH(binary->arena, binary->definitions, instruction);
    return instruction;
}

void spirv_append_string(struct spirv_binary *binary, struct spirv_instruction *instruction,
                         const char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, text + at, strnlen(text + at, sizeof word));
        LIST_PUSH(binary->arena, instruction->operands, word);
    }
}

static const struct spirv_instruction *find(const spirv_instructions *section, SpvOp op,
                                            const uint32_t *operands, unsigned count)
{
    for (unsigned i = 0; i < section->count; i++) {
        const struct spirv_instruction *other = section->items[i];
        if (other->op == op && other->operands.count == count &&
            (!count || memcmp(other->operands.items, operands, count * sizeof *operands) == 0))
            return other;
    }
    return NULL;
}

uint32_t spirv_type(struct spirv_binary *binary, SpvOp op, const uint32_t *operands, unsigned count)
{
    const struct spirv_instruction *type =
        find(&binary->sections[SPIRV_GLOBALS], op, operands, count);
    return (type ? type : spirv_add_value(binary, SPIRV_GLOBALS, op, 0, operands, count))->id;
}

uint32_t spirv_named(struct spirv_binary *binary, enum spirv_section section, SpvOp op,
                     const char *text)
{
    for (unsigned i = 0; i < binary->sections[section].count; i++) {
        const struct spirv_instruction *other = binary->sections[section].items[i];
        if (other->op == op && strcmp(spirv_string(other, 0), text) == 0)
            return other->id;
    }
    struct spirv_instruction *added = spirv_add_value(binary, section, op, 0, NULL, 0);
    spirv_append_string(binary, added, text);
    return added->id;
}

void spirv_require(struct spirv_binary *binary, SpvCapability capability)
{
    if (!find(&binary->sections[SPIRV_CAPABILITIES], SpvOpCapability, SPIRV_WORDS(capability)))
        spirv_add(binary, SPIRV_CAPABILITIES, SpvOpCapability, SPIRV_WORDS(capability));
}

uint32_t spirv_cast_pointer(struct spirv_binary *binary, uint32_t value, uint32_t pointee)
{
    const struct spirv_instruction *definition = spirv_definition(binary, value);
    const struct spirv_instruction *type = spirv_definition(binary, definition->type);
    if (type->op != SpvOpTypePointer || type->operands.items[1] == pointee)
        return value;
    if (definition->op == SpvOpBitcast) {
        uint32_t source = definition->operands.items[0];
        if (spirv_definition(binary, spirv_definition(binary, source)->type)->op == type->op)
            return spirv_cast_pointer(binary, source, pointee);
    }
    uint32_t wanted =
        spirv_type(binary, SpvOpTypePointer, SPIRV_WORDS(type->operands.items[0], pointee));
    return spirv_add_value(binary, SPIRV_CODE, SpvOpBitcast, wanted, SPIRV_WORDS(value))->id;
}
