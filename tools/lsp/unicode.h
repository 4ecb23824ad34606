/* JSON must be valid Unicode. Source files, paths and what editors send need not be. */
#ifndef IOC_TOOLS_LSP_UNICODE_H
#define IOC_TOOLS_LSP_UNICODE_H

#include <jansson.h>

/* A JSON string, with a question mark for each byte that is not UTF-8. */
json_t *unicode_string(const char *bytes, size_t size);
json_t *unicode_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Replaces such bytes in a JSON text, and escapes of half a surrogate pair. Each stays one
 * character, so positions hold. */
void unicode_mend_json(char *bytes, size_t size);

#endif
