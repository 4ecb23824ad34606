/* Give each function a scope in OpenCL.DebugInfo.100. Drivers ignore an OpLine that has none. */
#include "portable/spirv/writer.h"

#include <spirv/unified1/OpenCLDebugInfo100.h>

struct scopes {
    struct spirv_binary *binary;
    uint32_t set, void_type;
    uint32_t none, unit, function_type;
};

static uint32_t add(const struct scopes *scopes, enum spirv_section section,
                    enum OpenCLDebugInfo100Instructions which, const uint32_t *operands,
                    unsigned count)
{
    struct spirv_instruction *instruction = spirv_add_value(
        scopes->binary, section, SpvOpExtInst, scopes->void_type, SPIRV_WORDS(scopes->set, which));
    for (unsigned i = 0; i < count; i++)
        LIST_PUSH(scopes->binary->arena, instruction->operands, operands[i]);
    return instruction->id;
}

static uint32_t add_source(const struct scopes *scopes, uint32_t file)
{
    const spirv_instructions *globals = &scopes->binary->sections[SPIRV_GLOBALS];
    for (unsigned i = 0; i < globals->count; i++) {
        const struct spirv_instruction *other = globals->items[i];
        if (other->op == SpvOpExtInst &&
            other->operands.items[1] == OpenCLDebugInfo100DebugSource &&
            other->operands.items[2] == file)
            return other->id;
    }
    /* The text is optional, but the Khronos translator aborts without it. */
    uint32_t text = spirv_named(scopes->binary, SPIRV_STRINGS, SpvOpString, "");
    return add(scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugSource, SPIRV_WORDS(file, text));
}

static void add_unit(struct scopes *scopes, uint32_t file)
{
    enum {
        VERSION = 0x10000,
        DWARF_VERSION = 4
    };
    struct spirv_binary *binary = scopes->binary;
    scopes->set = spirv_named(binary, SPIRV_IMPORTS, SpvOpExtInstImport, "OpenCL.DebugInfo.100");
    scopes->void_type = spirv_type(binary, SpvOpTypeVoid, NULL, 0);
    scopes->none = add(scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugInfoNone, NULL, 0);
    uint32_t source = add_source(scopes, file);
    scopes->unit = add(scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugCompilationUnit,
                       SPIRV_WORDS(VERSION, DWARF_VERSION, source, SpvSourceLanguageOpenCL_C));
    scopes->function_type = add(scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugTypeFunction,
                                SPIRV_WORDS(0, scopes->void_type));
}

static const char *name_of(const struct spirv_binary *binary, uint32_t id)
{
    for (unsigned i = 0; i < binary->sections[SPIRV_NAMES].count; i++) {
        const struct spirv_instruction *name = binary->sections[SPIRV_NAMES].items[i];
        if (name->op == SpvOpName && name->operands.items[0] == id)
            return spirv_string(name, 1);
    }
    return "";
}

static uint32_t add_function(const struct scopes *scopes, uint32_t function, uint32_t source,
                             uint32_t line)
{
    uint32_t name =
        spirv_named(scopes->binary, SPIRV_STRINGS, SpvOpString, name_of(scopes->binary, function));
    uint32_t flags = OpenCLDebugInfo100FlagIsDefinition | OpenCLDebugInfo100FlagIsOptimized;
    return add(scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugFunction,
               SPIRV_WORDS(name, scopes->function_type, source, line, 0, scopes->unit, name, flags,
                           line, function));
}

/* Readers take a line's file from its scope, so each change of file opens a block. */
void spirv_add_scopes(struct spirv_binary *binary)
{
    struct scopes scopes = {.binary = binary};
    spirv_instructions code = binary->sections[SPIRV_CODE];
    binary->sections[SPIRV_CODE] = (spirv_instructions){0};
    uint32_t function = 0, outer = 0, outer_file = 0, open_file = 0;
    for (unsigned i = 0; i < code.count; i++) {
        const struct spirv_instruction *instruction = code.items[i];
        if (instruction->op == SpvOpFunction) {
            function = instruction->id;
            outer = 0;
        } else if (instruction->op == SpvOpLabel) {
            open_file = 0;
        } else if (instruction->op == SpvOpLine && instruction->operands.items[0] != open_file) {
            uint32_t line = instruction->operands.items[1];
            open_file = instruction->operands.items[0];
            if (!scopes.unit)
                add_unit(&scopes, open_file);
            uint32_t source = add_source(&scopes, open_file);
            if (!outer) {
                outer = add_function(&scopes, function, source, line);
                outer_file = open_file;
            }
            uint32_t scope = open_file == outer_file
                                 ? outer
                                 : add(&scopes, SPIRV_GLOBALS, OpenCLDebugInfo100DebugLexicalBlock,
                                       SPIRV_WORDS(source, line, 0, outer));
            add(&scopes, SPIRV_CODE, OpenCLDebugInfo100DebugScope, SPIRV_WORDS(scope));
        }
        LIST_PUSH(binary->arena, binary->sections[SPIRV_CODE], code.items[i]);
    }
}
