#include "support/utf8.h"

#include <string.h>
#include <unicode/utf8.h>

struct utf8_character utf8_first(const char *bytes, size_t size)
{
    size_t length = 0;
    UChar32 code;
    /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the code is ICU's. */
    U8_NEXT((const uint8_t *)bytes, length, size, code); /* a macro: it needs no library */
    return (struct utf8_character){code, code < 0 ? 1 : (unsigned)length};
}

static size_t valid_length(const char *bytes, size_t size)
{
    size_t length = 0;
    while (length < size) {
        struct utf8_character next = utf8_first(bytes + length, size - length);
        if (next.code < 0)
            break;
        length += next.length;
    }
    return length;
}

bool utf8_is_valid(const char *bytes, size_t size)
{
    return valid_length(bytes, size) == size;
}

void utf8_append_mended(struct text *text, const char *string)
{
    for (const char *end = string + strlen(string);; string++) {
        size_t length = valid_length(string, (size_t)(end - string));
        text_append(text, string, length);
        string += length;
        if (string == end)
            return;
        text_format(text, "\xef\xbf\xbd");
    }
}
