/* The text has no positions left, so the module is walked in step with it. */
#include "ir/listing.h"

#include "ir/llvm_helpers.h"
#include "ir/serialise.h"
#include "support/listing.h"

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

void ir_write_listing(LLVMModuleRef module, const struct sources *sources, struct text *result)
{
    struct arena arena = {0};
    struct listing listing = {.arena = &arena, .sources = sources, .out = result, .comment = ";"};
    struct text plain = {0};
    ir_write_text(module, false, &plain);

    LLVMValueRef function = first_definition(LLVMGetFirstFunction(module));
    ir_values instructions = {0};
    unsigned next = 0;
    for (char *rest = plain.bytes; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        if (function && strncmp(line, "define ", strlen("define ")) == 0) {
            instructions = ir_instructions(&arena, function);
            function = first_definition(LLVMGetNextFunction(function));
            next = 0;
            listing.last_text = NULL;
        } else if (starts_instruction(line) && next < instructions.count) {
            LLVMValueRef instruction = instructions.items[next++];
            if (LLVMGetDebugLocLine(instruction)) {
                struct location where = ir_location(&arena, instruction);
                listing_quote(&listing, where.file, where.line);
            }
        }
        text_format(result, "%s\n", line);
    }
    text_free(&plain);
    arena_free(&arena);
}
