/* Bytes that ought to be UTF-8, such as a file's name or a driver's message. */
#ifndef IOC_SUPPORT_UTF8_H
#define IOC_SUPPORT_UTF8_H

#include "support/text.h"

#include <stdint.h>

struct utf8_character {
    int32_t code; /* negative for a byte that starts no character */
    unsigned length;
};

/* `size` is not 0. */
struct utf8_character utf8_first(const char *bytes, size_t size);

bool utf8_is_valid(const char *bytes, size_t size);

/* Appends `string`, with U+FFFD for each byte that is not UTF-8. */
void utf8_append_mended(struct text *text, const char *string);

#endif
