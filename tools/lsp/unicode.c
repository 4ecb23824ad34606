#include "tools/lsp/unicode.h"

#include "support/utf8.h"

#include <string.h>

enum {
    ESCAPE_LENGTH = 6 /* \uXXXX */
};

static void mend_bytes(char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        struct utf8_character next = utf8_first(bytes + at, size - at);
        if (next.code < 0)
            bytes[at] = '?';
        at += next.length;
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
