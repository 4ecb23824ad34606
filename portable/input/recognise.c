#include "portable/input/input.h"

#include "support/arena.h"

#include <ctype.h>
#include <string.h>

static const struct {
    char bytes[5];
    enum ir_format format;
} magic_numbers[] = {
    {"\x03\x02\x23\x07", IR_FORMAT_SPIRV},
    {"\x07\x23\x02\x03", IR_FORMAT_SPIRV},
    {"\x42\x43\xC0\xDE", IR_FORMAT_BITCODE},
    {"\xDE\xC0\x17\x0B", IR_FORMAT_BITCODE}, /* in a wrapper */
};

/* A line that starts so, with only comments before it, is LLVM's and could not be OpenCL C. */
static const char *const openings[] = {
    "target triple", "target datalayout", "source_filename = \"", "@", "%struct.", "%opencl.", "!",
};
/* These could be a type's name, and count only with a global's name later on the line. */
static const char *const headings[] = {"define ", "declare "};

static bool starts_with(const char *line, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(line, prefix, strlen(prefix)) == 0;
}

static bool opens_llvm_text(const char *line, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (starts_with(line, length, openings[i]))
            return length > 1;
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (starts_with(line, length, headings[i]))
            return memchr(line, '@', length) != NULL;
    return false;
}

enum ir_format ir_recognise(const void *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(magic_numbers); i++)
        if (starts_with(bytes, size, magic_numbers[i].bytes))
            return magic_numbers[i].format;

    for (size_t at = 0; at < size; at++) {
        const char *line = (const char *)bytes + at;
        if (isspace((unsigned char)*line))
            continue;
        const char *end = memchr(line, '\n', size - at);
        size_t length = end ? (size_t)(end - line) : size - at;
        if (*line != ';')
            return opens_llvm_text(line, length) ? IR_FORMAT_LLVM_TEXT : IR_FORMAT_OTHER;
        at += length;
    }
    return IR_FORMAT_OTHER;
}
