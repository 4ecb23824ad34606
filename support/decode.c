#include "support/decode.h"

#include "support/arena.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum {
    BYTES_TO_SNIFF = 512,
    DOS_END_OF_FILE = 0x1a
};

/* Without a mark, the first characters are taken to be ASCII: `x` is any byte but zero. */
static const struct wide_encoding {
    const char *name, *mark;
    size_t width;
    const char *shape;
} wide_encodings[] = {
    {"UTF-32LE", "\xff\xfe\0\0", 4, "x000x000"},
    {"UTF-32BE", "\0\0\xfe\xff", 4, "000x000x"},
    {"UTF-16LE", "\xff\xfe", 2, "x0x0"},
    {"UTF-16BE", "\xfe\xff", 2, "0x0x"},
};

static bool has_shape(const char *bytes, size_t size, const char *shape)
{
    for (size_t i = 0; shape[i]; i++)
        if (i == size || (shape[i] == '0') != (bytes[i] == '\0'))
            return false;
    return true;
}

static const struct wide_encoding *find_wide_encoding(const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(wide_encodings); i++) {
        const struct wide_encoding *encoding = &wide_encodings[i];
        if ((size >= encoding->width && memcmp(bytes, encoding->mark, encoding->width) == 0) ||
            has_shape(bytes, size, encoding->shape))
            return encoding;
    }
    return NULL;
}

static bool convert(const struct wide_encoding *encoding, const char *bytes, size_t size,
                    struct text *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    if ((size_t)converter == (size_t)-1)
        return false;
    /* Programs add and drop terminators a byte at a time, which can cut the last character. */
    struct text whole = {0};
    text_append(&whole, bytes, size);
    text_append(&whole, "\0\0\0", -size % encoding->width);
    size = whole.length;
    char *rest = whole.bytes, block[4096];
    for (bool full = true; full;) {
        char *end = block;
        size_t room = sizeof block;
        full = iconv(converter, &rest, &size, &end, &room) == (size_t)-1 && errno == E2BIG;
        text_append(text, block, (size_t)(end - block));
    }
    iconv_close(converter);
    text_free(&whole);
    return !size;
}

/* A NUL alone is not enough: programs join strings with their terminators. */
static bool looks_binary(const struct text *text)
{
    size_t controls = 0, size = text->length < BYTES_TO_SNIFF ? text->length : BYTES_TO_SNIFF;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text->bytes[i];
        controls += byte && byte < ' ' && !strchr("\t\n\v\f\r\x1a\x1b", byte);
    }
    return controls > (memchr(text->bytes, '\0', size) ? 0 : BYTES_TO_SNIFF / 32);
}

/* Files that were joined have a byte-order mark at the start of a later line. */
static void tidy_lines(struct text *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    const char *from = text->bytes, *end = from + text->length;
    char *to = text->bytes;
    while (from < end) {
        if ((to == text->bytes || to[-1] == '\n') && strncmp(from, mark, strlen(mark)) == 0) {
            from += strlen(mark);
        } else if (*from == '\r') {
            /* CR CR LF is a CRLF that was written in Windows' text mode. */
            from += 1 + (from[1] == '\r' && from[2] == '\n');
            from += *from == '\n';
            *to++ = '\n';
        } else {
            *to++ = *from++;
        }
    }
    while (to > text->bytes && (!to[-1] || to[-1] == DOS_END_OF_FILE))
        to--;
    text_truncate(text, (size_t)(to - text->bytes));
}

const char *decode_text(const char *bytes, size_t size, struct text *text)
{
    const struct wide_encoding *wide = find_wide_encoding(bytes, size);
    text_append(text, bytes, wide ? 0 : size);
    if (wide && !convert(wide, bytes, size, text))
        return "it is a binary file, or damaged UTF-16 or UTF-32";
    if (looks_binary(text))
        return "it is a binary file";
    tidy_lines(text);
    return NULL;
}
