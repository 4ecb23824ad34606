/* What the text around the cursor says by itself, even if it does not compile. */
#ifndef IOC_TOOLS_LSP_CURSOR_H
#define IOC_TOOLS_LSP_CURSOR_H

#include "support/text.h"

/* The name that the cursor is in or just after; empty if there is none. */
struct word {
    size_t start, end;
};

struct call {
    struct word callee;
    unsigned argument; /* the one that the cursor is in, from 0 */
};

struct word cursor_word(const struct text *text, size_t offset);

/* Whether the cursor is in a comment or between quotes. */
bool cursor_is_in_prose(const struct text *text, size_t offset);

/* Finds the innermost call whose brackets hold the cursor. */
bool cursor_call(const struct text *text, size_t offset, struct call *call);

/* The length of the name, number, literal or other character that `text` starts with. */
size_t cursor_token_length(const char *text);

#endif
