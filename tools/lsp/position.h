/* The protocol counts lines from 0, and columns in UTF-16 units. We count bytes. */
#ifndef IOC_TOOLS_LSP_POSITION_H
#define IOC_TOOLS_LSP_POSITION_H

#include "support/text.h"

#include <jansson.h>

bool position_is_valid(const json_t *position);

/* A position beyond its line, or beyond the text, stands for the end of that. */
size_t position_offset(const struct text *text, const json_t *position);

json_int_t position_units(const char *bytes, size_t size);

/* The range from byte `start` to byte `end` of `line_text`, which is line `line`, from 0. */
json_t *position_range(unsigned line, const char *line_text, size_t start, size_t end);

#endif
