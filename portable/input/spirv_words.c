/* Edits to the bare words of a SPIR-V module, for what SPIRV-Tools cannot even parse.
 *
 * The Khronos translator's debug information is one such thing, and ir_read_input would drop it
 * anyway. Clang 22 repeats the type of a null event after it. DPC++ says which accesses cannot
 * overlap, which is only a hint.
 */
#include "portable/input/spirv_edits.h"

#include <string.h>

enum {
    HEADER_WORDS = 5,
    NULL_WORDS = 3
};

static bool starts_with(const uint32_t *words, size_t count, const char *prefix)
{
    return count * sizeof *words >= strlen(prefix) && memcmp(words, prefix, strlen(prefix)) == 0;
}

static bool is_unwanted_set(const uint32_t *name, size_t count, uint32_t generator)
{
    return starts_with(name, count, "NonSemantic.") || starts_with(name, count, "SPIRV.debug") ||
           starts_with(name, count, "DebugInfo") ||
           (starts_with(name, count, "OpenCL.DebugInfo.") &&
            generator >> 16 != SPIRV_LLVM_BACK_END);
}

static bool is_unwanted(struct arena *arena, spirv_words *sets, const uint32_t *instruction,
                        uint32_t generator)
{
    size_t length = instruction[0] >> SpvWordCountShift;
    SpvOp op = (SpvOp)(instruction[0] & SpvOpCodeMask);
    if (op == SpvOpExtInstImport && length > 2 &&
        is_unwanted_set(instruction + 2, length - 2, generator)) {
        LIST_PUSH(arena, *sets, instruction[1]);
        return true;
    }
    for (unsigned i = 0; op == SpvOpExtInst && length > 3 && i < sets->count; i++)
        if (sets->items[i] == instruction[3])
            return true;
    return op == SpvOpExtension &&
           starts_with(instruction + 1, length - 1, "SPV_KHR_non_semantic_info");
}

static bool is_about_aliasing(const uint32_t *instruction)
{
    size_t length = instruction[0] >> SpvWordCountShift;
    SpvOp op = (SpvOp)(instruction[0] & SpvOpCodeMask);
    if ((op == SpvOpDecorate || op == SpvOpDecorateId) && length > 2)
        return instruction[2] == SpvDecorationAliasScopeINTEL ||
               instruction[2] == SpvDecorationNoAliasINTEL;
    return op == SpvOpAliasDomainDeclINTEL || op == SpvOpAliasScopeDeclINTEL ||
           op == SpvOpAliasScopeListDeclINTEL;
}

/* Each of these bits of an access's mask has an operand, and those come last. */
static void drop_alias_operands(uint32_t *instruction)
{
    const uint32_t bits =
        SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask;
    size_t length = instruction[0] >> SpvWordCountShift;
    SpvOp op = (SpvOp)(instruction[0] & SpvOpCodeMask);
    size_t mask = op == SpvOpStore || op == SpvOpCopyMemory ? 3 : 4;
    if ((op != SpvOpLoad && op != SpvOpStore && op != SpvOpCopyMemory &&
         op != SpvOpCopyMemorySized) ||
        length <= mask)
        return;
    uint32_t count = (uint32_t)__builtin_popcount(instruction[mask] & bits);
    if (length > mask + count) {
        instruction[mask] &= ~bits;
        instruction[0] -= count << SpvWordCountShift;
    }
}

static bool is_long_null(const uint32_t *instruction)
{
    return (instruction[0] & SpvOpCodeMask) == SpvOpConstantNull &&
           instruction[0] >> SpvWordCountShift > NULL_WORDS &&
           instruction[NULL_WORDS] == instruction[1];
}

size_t input_tidy_spirv_words(struct arena *arena, uint32_t *words, size_t size)
{
    spirv_words sets = {0};
    size_t count = size / sizeof *words, from = HEADER_WORDS, to = HEADER_WORDS;
    if (count < HEADER_WORDS)
        return size;
    while (from < count) {
        size_t length = words[from] >> SpvWordCountShift;
        if (!length || length > count - from)
            break; /* the validator will say so */
        if (!is_unwanted(arena, &sets, words + from, words[2]) &&
            !is_about_aliasing(words + from)) {
            memmove(words + to, words + from, length * sizeof *words);
            if (is_long_null(words + to))
                words[to] = NULL_WORDS << SpvWordCountShift | SpvOpConstantNull;
            drop_alias_operands(words + to);
            to += words[to] >> SpvWordCountShift;
        }
        from += length;
    }
    memmove(words + to, words + from, size - from * sizeof *words);
    return size - (from - to) * sizeof *words;
}
