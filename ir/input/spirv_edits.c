#include "ir/input/spirv_edits.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum {
    HEADER_WORDS = 5,
    VERSION_WORD = 1,
    BOUND_WORD = 3,
    /* Translators before this one refuse a module for saying that it is later than 1.4. */
    FIRST_TO_READ_1_6 = 19,
    VERSION_1_4 = 0x10400
};

/* What is known of an id. */
struct fact {
    SpvOp scalar_type; /* if it is one */
    uint32_t width;
    const struct ir_spec_constant *value;
};

struct editor {
    const struct ir_input *input;
    struct fact *facts;
    bool *constant_found;
    bool is_opencl;
    struct text *result;
};

static void emit(struct editor *e, SpvOp op, const uint32_t *operands, unsigned count)
{
    uint32_t first = (count + 1) << SpvWordCountShift | op;
    text_append(e->result, &first, sizeof first);
    text_append(e->result, operands, count * sizeof first);
}

static void emit_constant(struct editor *e, uint32_t type, uint32_t id, uint64_t bits)
{
    uint32_t width = e->facts[type].width;
    if (width < 32)
        bits &= (UINT64_C(1) << width) - 1;
    uint32_t operands[] = {type, id, (uint32_t)bits, (uint32_t)(bits >> 32)};
    emit(e, SpvOpConstant, operands, width > 32 ? 4 : 3);
}

static void emit_scalar(struct editor *e, uint32_t type, uint32_t id, uint64_t bits)
{
    if (e->facts[type].scalar_type == SpvOpTypeBool)
        emit(e, bits ? SpvOpConstantTrue : SpvOpConstantFalse, (uint32_t[]){type, id}, 2);
    else
        emit_constant(e, type, id, bits);
}

/* The last value that is given for an id counts. */
static const struct ir_spec_constant *find_value(struct editor *e, uint32_t spec_id)
{
    const struct ir_spec_constant *value = NULL;
    for (unsigned i = 0; i < e->input->constant_count; i++) {
        if (e->input->constants[i].id == spec_id) {
            value = &e->input->constants[i];
            e->constant_found[i] = true;
        }
    }
    return value;
}

/* Returns whether it wrote a replacement for the instruction, which may be nothing. */
static bool edit(struct editor *e, SpvOp op, const uint32_t *operands)
{
    switch (op) {
    case SpvOpMemoryModel:
        e->is_opencl = operands[1] == SpvMemoryModelOpenCL;
        return false;
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        e->facts[operands[0]].scalar_type = op;
        e->facts[operands[0]].width = op == SpvOpTypeBool ? 1 : operands[1];
        return false;
    case SpvOpDecorate:
        if (operands[1] != SpvDecorationSpecId)
            return false;
        e->facts[operands[0]].value = find_value(e, operands[2]);
        return e->facts[operands[0]].value != NULL;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        if (!e->facts[operands[1]].value)
            return false;
        emit_scalar(e, operands[0], operands[1], e->facts[operands[1]].value->bits);
        return true;
    case SpvOpConstantNull:
        /* Older translators abort on a scalar one. */
        if (!e->facts[operands[0]].scalar_type)
            return false;
        emit_scalar(e, operands[0], operands[1], 0);
        return true;
    default:
        return false;
    }
}

static uint32_t *native_words(struct arena *arena, const struct ir_input *input)
{
    size_t count = input->size / sizeof(uint32_t);
    uint32_t *words = memcpy(ARENA_NEW(arena, uint32_t, count), input->bytes, input->size);
    bool swapped = words[0] != SpvMagicNumber;
    for (size_t i = 0; swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    return words;
}

static bool check(const struct editor *e, struct diag *diag)
{
    unsigned errors = diag->errors;
    if (!e->is_opencl)
        diag_error(diag, NOWHERE, "'%s' is SPIR-V for graphics, not for OpenCL", e->input->name);
    for (unsigned i = 0; i < e->input->constant_count; i++)
        if (!e->constant_found[i])
            diag_error(diag, NOWHERE, "'%s' has no specialisation constant with the id %u",
                       e->input->name, e->input->constants[i].id);
    return diag->errors == errors;
}

bool input_edit_spirv(const struct ir_input *input, unsigned version, struct text *result,
                      struct diag *diag)
{
    struct arena arena = {0};
    uint32_t *words = native_words(&arena, input);
    struct editor e = {.input = input,
                       .facts = ARENA_NEW(&arena, struct fact, words[BOUND_WORD]),
                       .constant_found = ARENA_NEW(&arena, bool, input->constant_count),
                       .result = result};
    if (version < FIRST_TO_READ_1_6 && words[VERSION_WORD] > VERSION_1_4)
        words[VERSION_WORD] = VERSION_1_4;
    text_append(result, words, HEADER_WORDS * sizeof *words);
    for (size_t at = HEADER_WORDS; at < input->size / sizeof *words;) {
        unsigned count = words[at] >> SpvWordCountShift;
        if (!edit(&e, (SpvOp)(words[at] & SpvOpCodeMask), words + at + 1))
            text_append(result, words + at, count * sizeof *words);
        at += count;
    }
    bool ok = check(&e, diag);
    arena_free(&arena);
    return ok;
}
