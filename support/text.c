#include "support/text.h"

#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *reserve(struct text *text, size_t length)
{
    if (text->capacity - text->length <= length) {
        text->capacity = 2 * (text->length + length) + 64;
        text->bytes = checked_realloc(text->bytes, text->capacity);
    }
    return text->bytes + text->length;
}

void text_append(struct text *text, const void *bytes, size_t length)
{
    char *end = reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_vformat(struct text *text, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        return;
    (void)vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, args);
    text->length += (size_t)length;
}

void text_format(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vformat(text, format, args);
    va_end(args);
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_equal(const struct text *a, const struct text *b)
{
    return a->length == b->length && (!a->length || memcmp(a->bytes, b->bytes, a->length) == 0);
}

void text_truncate(struct text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}
