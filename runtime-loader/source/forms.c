#include "runtime-loader/source/forms.h"

#include <string.h>

/* From the SPIR-V specification. */
enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_DECORATE = 71,
    DECORATION_SPEC_ID = 1
};

bool form_is_bitcode(const struct bytes *file)
{
    return file->size >= 4 && (memcmp(file->data, "BC\xc0\xde", 4) == 0 ||
                               memcmp(file->data, "\xde\xc0\x17\x0b", 4) == 0); /* its wrapper */
}

/* Zero past the end. */
static uint32_t word(const struct bytes *file, size_t index)
{
    uint32_t value = 0;
    if (index < file->size / sizeof value)
        memcpy(&value, file->data + index * sizeof value, sizeof value);
    return value;
}

static size_t length(const struct bytes *file, size_t at)
{
    return word(file, at) >> 16;
}

bool form_is_spirv(const struct bytes *file)
{
    if (word(file, 0) != MAGIC)
        return false;
    size_t at = HEADER_WORDS;
    while (length(file, at))
        at += length(file, at);
    return at > HEADER_WORDS && at * sizeof(uint32_t) == file->size;
}

/* Returns where the first instruction of this kind with this operand starts, or zero. */
static size_t find(const struct bytes *file, uint32_t opcode, size_t operand, uint32_t value)
{
    for (size_t at = HEADER_WORDS; length(file, at); at += length(file, at)) {
        if ((word(file, at) & 0xffff) == opcode && word(file, at + operand) == value)
            return at;
    }
    return 0;
}

static size_t size_of_constant(const struct bytes *file, uint32_t id)
{
    if (find(file, OP_SPEC_CONSTANT_TRUE, 2, id) || find(file, OP_SPEC_CONSTANT_FALSE, 2, id))
        return 1;
    size_t constant = find(file, OP_SPEC_CONSTANT, 2, id);
    if (!constant)
        return 0;
    size_t type = find(file, OP_TYPE_INT, 1, word(file, constant + 1));
    if (!type)
        type = find(file, OP_TYPE_FLOAT, 1, word(file, constant + 1));
    return type ? word(file, type + 2) / 8 : 0;
}

size_t form_constant_size(const struct bytes *file, uint32_t spec_id)
{
    for (size_t at = HEADER_WORDS; length(file, at); at += length(file, at)) {
        if ((word(file, at) & 0xffff) == OP_DECORATE && word(file, at + 2) == DECORATION_SPEC_ID &&
            word(file, at + 3) == spec_id)
            return size_of_constant(file, word(file, at + 1));
    }
    return 0;
}
