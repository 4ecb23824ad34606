/* The text has no positions left, so the module is walked in step with it. */
#include "ir/listing.h"

#include "ir/llvm_helpers.h"
#include "ir/serialise.h"

#include <string.h>

/* A switch goes on over lines that are indented further, and one that closes it. */
static bool starts_instruction(const char *line)
{
    return strspn(line, " ") == 2 && line[2] != ']';
}

static LLVMValueRef first_definition(LLVMValueRef function)
{
    while (function && LLVMIsDeclaration(function))
        function = LLVMGetNextFunction(function);
    return function;
}

ir_lines ir_print_lines(LLVMModuleRef module, bool debug_info, struct arena *arena)
{
    struct text plain = {0};
    ir_write_text(module, debug_info, &plain);
    LLVMValueRef function = first_definition(LLVMGetFirstFunction(module));
    ir_lines lines = {0};
    ir_values instructions = {0};
    unsigned next = 0;
    for (char *rest = arena_strndup(arena, plain.bytes, plain.length); rest && *rest;) {
        struct ir_line line = {strsep(&rest, "\n"), NULL, NULL};
        if (function && strncmp(line.text, "define ", strlen("define ")) == 0) {
            line.function = function;
            instructions = ir_instructions(arena, function);
            function = first_definition(LLVMGetNextFunction(function));
            next = 0;
        } else if (starts_instruction(line.text) && next < instructions.count) {
            line.instruction = instructions.items[next++];
        }
        LIST_PUSH(arena, lines, line);
    }
    text_free(&plain);
    return lines;
}

void ir_list_line(struct listing *listing, const struct ir_line *line)
{
    LLVMValueRef instruction = line->instruction;
    if (line->function)
        listing->last_text = NULL;
    bool has_line = instruction && LLVMGetDebugLocLine(instruction);
    if (has_line) {
        struct location where = ir_location(listing->arena, instruction);
        listing_quote(listing, where.file, where.line);
    }
    bool lacks_line = instruction && !has_line && listing->last_text;
    text_format(listing->out, "%s%s\n", line->text, lacks_line ? "  ; " LISTING_NO_LINE : "");
}

void ir_write_listing(LLVMModuleRef module, const struct sources *sources, struct text *result)
{
    struct arena arena = {0};
    struct listing listing = {.arena = &arena, .sources = sources, .out = result, .comment = ";"};
    ir_lines lines = ir_print_lines(module, false, &arena);
    for (unsigned i = 0; i < lines.count; i++)
        ir_list_line(&listing, &lines.items[i]);
    arena_free(&arena);
}
