/* Validation and disassembly, by SPIRV-Tools. */
#include "portable/spirv/spirv.h"
#include "portable/spirv/spirv_tools.h"
#include "support/arena.h"

#include <string.h>

#define WORD sizeof(uint32_t)

/* The bytes may lie at any address. */
static const uint32_t *aligned_copy(struct arena *arena, const void *bytes, size_t size)
{
    uint32_t *words = ARENA_NEW(arena, uint32_t, size / WORD + 2);
    if (size)
        memcpy(words, bytes, size);
    return words;
}

/* Gives the first two lines as one: the fault, and the instruction that has it. */
static void describe(spv_diagnostic diagnostic, struct text *why)
{
    const char *text = diagnostic ? diagnostic->error : "it is damaged";
    size_t length = strcspn(text, "\n");
    text_append(why, text, length);
    text += length + strspn(text + length, "\n ");
    if (*text)
        text_format(why, " (%.*s)", (int)strcspn(text, "\n"), text);
}

bool ir_spirv_validate(const void *bytes, size_t size, struct text *why)
{
    if (size % WORD) {
        text_format(why, "its size is not a whole number of words");
        return false;
    }
    struct arena arena = {0};
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateBinary(context, aligned_copy(&arena, bytes, size), size / WORD,
                                   &diagnostic) == SPV_SUCCESS;
    if (!valid)
        describe(diagnostic, why);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    arena_free(&arena);
    return valid;
}

bool ir_spirv_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag)
{
    const uint32_t style =
        SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    struct arena arena = {0};
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    spv_text text = NULL;
    bool ok = spvBinaryToText(context, aligned_copy(&arena, bytes, size), size / WORD, style, &text,
                              &diagnostic) == SPV_SUCCESS;
    if (ok) {
        text_append(result, text->str, text->length);
    } else {
        struct text why = {0};
        describe(diagnostic, &why);
        diag_error(diag, NOWHERE, "cannot disassemble the SPIR-V: %s", why.bytes);
        text_free(&why);
    }
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    arena_free(&arena);
    return ok;
}
