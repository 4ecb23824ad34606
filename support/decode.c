#include "support/decode.h"

#include "support/arena.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

enum {
    /* ICU tells UTF-16 by its first 15 characters, and takes time for each byte that it is given.
     */
    BYTES_TO_DETECT = 32,
    EVEN_ODDS = 50,
    BYTES_TO_CHECK = 512,
    DOS_END_OF_FILE = 0x1a
};

const char *decode_wide_encoding(const char *bytes, size_t size)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, size ? bytes : "",
                   size < BYTES_TO_DETECT ? (int32_t)size : BYTES_TO_DETECT, &status);
    int32_t count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    const char *found = NULL;
    for (int32_t i = 0; i < count && !found; i++) {
        const char *name = ucsdet_getName(matches[i], &status); /* a literal of ICU's */
        if (ucsdet_getConfidence(matches[i], &status) >= EVEN_ODDS &&
            (strstr(name, "UTF-16") || strstr(name, "UTF-32")))
            found = name;
    }
    ucsdet_close(detector);
    return found;
}

static bool convert(const char *encoding, const char *bytes, size_t size, struct text *text)
{
    if (size > INT32_MAX / 4)
        return false;
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(encoding, &status);
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    if (U_FAILURE(status))
        return false;
    /* Programs add and drop terminators a byte at a time, which can cut the last character. */
    struct text whole = {0};
    text_append(&whole, bytes, size);
    text_append(&whole, "\0\0\0", -size % (size_t)ucnv_getMinCharSize(converter));
    size_t room = 2 * whole.length;
    char *utf8 = checked_realloc(NULL, room);
    int32_t length = ucnv_toAlgorithmic(UCNV_UTF8, converter, utf8, (int32_t)room, whole.bytes,
                                        (int32_t)whole.length, &status);
    if (U_SUCCESS(status))
        text_append(text, utf8, (size_t)length);
    free(utf8);
    text_free(&whole);
    ucnv_close(converter);
    return U_SUCCESS(status);
}

/* A few NULs are no fault: programs join strings with their terminators. */
static const char *check_is_text(const struct text *text)
{
    size_t size = text->length < BYTES_TO_CHECK ? text->length : BYTES_TO_CHECK;
    size_t controls = 0, nuls = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text->bytes[i];
        nuls += !byte;
        controls += byte && byte < ' ' && !strchr("\t\n\v\f\r\x1a\x1b", byte);
    }
    if (nuls && (controls || nuls > size / 4))
        return "it is a binary file, or UTF-16 or UTF-32 that needs a byte-order mark";
    return controls > BYTES_TO_CHECK / 32 ? "it is a binary file" : NULL;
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
    const char *wide = decode_wide_encoding(bytes, size);
    text_append(text, bytes, wide ? 0 : size);
    if (wide && !convert(wide, bytes, size, text))
        return "it is a binary file, or damaged UTF-16 or UTF-32";
    tidy_lines(text);
    return check_is_text(text);
}
