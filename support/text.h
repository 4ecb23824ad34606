/* A growable run of bytes, always followed by a NUL once anything has been appended. */
#ifndef IOC_SUPPORT_TEXT_H
#define IOC_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* A zeroed text is empty. */
struct text {
    char *bytes;
    size_t length, capacity;
};

void text_append(struct text *text, const void *bytes, size_t length);
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(struct text *text, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
bool text_starts_with(const char *string, const char *prefix);
bool text_equal(const struct text *a, const struct text *b);
/* Drops all but the first `length` bytes. */
void text_truncate(struct text *text, size_t length);
void text_free(struct text *text);

#endif
