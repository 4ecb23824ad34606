/* Text as editors save it, made into the one form that the compiler reads. */
#ifndef IOC_SUPPORT_DECODE_H
#define IOC_SUPPORT_DECODE_H

#include "support/text.h"

/* ICU's name for the form of UTF-16 or UTF-32 that it finds, such as "UTF-16LE", or NULL. */
const char *decode_wide_encoding(const char *bytes, size_t size);

/* Fills the empty `text` with lines that end in LF, with no byte-order mark and no padding at the
 * end. UTF-16 and UTF-32 become UTF-8; other bytes stay as they are. Returns NULL, or what is wrong
 * with the file, such as "it is a binary file". The caller frees `text` in any case. */
const char *decode_text(const char *bytes, size_t size, struct text *text);

#endif
