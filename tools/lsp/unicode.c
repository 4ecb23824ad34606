#include "tools/lsp/unicode.h"

#include "support/text.h"

#include <string.h>

enum {
    ESCAPE_LENGTH = 6 /* \uXXXX */
};

/* The well-formed sequences, from table 3-7 of the Unicode standard. */
static const struct sequence {
    unsigned char first_low, first_high, second_low, second_high, length;
} sequences[] = {
    {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3}, {0xe1, 0xec, 0x80, 0xbf, 3},
    {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
    {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4}, {0},
};

size_t unicode_length(const char *bytes, size_t size)
{
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80)
        return 1;
    const struct sequence *form = sequences;
    while (form->length && (at[0] < form->first_low || at[0] > form->first_high))
        form++;
    if (!form->length || size < form->length || at[1] < form->second_low ||
        at[1] > form->second_high)
        return 1;
    for (size_t i = 2; i < form->length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 1;
    return form->length;
}

static void mend_bytes(char *bytes, size_t size)
{
    for (size_t at = 0, length; at < size; at += length) {
        length = unicode_length(bytes + at, size - at);
        if (length == 1 && (bytes[at] & 0x80))
            bytes[at] = '?';
    }
}

static json_t *take_text(struct text *text)
{
    mend_bytes(text->bytes, text->length);
    json_t *string = json_stringn(text->length ? text->bytes : "", text->length);
    text_free(text);
    return string;
}

json_t *unicode_string(const char *bytes, size_t size)
{
    struct text text = {0};
    text_append(&text, bytes, size);
    return take_text(&text);
}

json_t *unicode_format(const char *format, ...)
{
    struct text text = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&text, format, args);
    va_end(args);
    return take_text(&text);
}

static bool is_surrogate(const char *at, const char *end, const char *second_digits)
{
    return end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u' &&
           (at[2] == 'd' || at[2] == 'D') && at[3] && strchr(second_digits, at[3]);
}

void unicode_mend_json(char *bytes, size_t size)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    static const char replacement[] = {'f', 'f', 'f', 'd'};
    mend_bytes(bytes, size);
    const char *end = bytes + size;
    for (char *at = bytes; at < end; at += *at == '\\' ? 2 : 1) {
        if (is_surrogate(at, end, high) && is_surrogate(at + ESCAPE_LENGTH, end, low))
            at += ESCAPE_LENGTH;
        else if (is_surrogate(at, end, high) || is_surrogate(at, end, low))
            memcpy(at + 2, replacement, sizeof replacement);
    }
}
