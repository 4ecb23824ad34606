/* Source lines between the instructions of a listing, as `# k.cl:4: c[i] = a[i] + b[i];`. */
#ifndef IOC_SUPPORT_LISTING_H
#define IOC_SUPPORT_LISTING_H

#include "support/diag.h"

/* Ends the comment of an instruction that does not belong to the line last quoted, nor to any. */
#define LISTING_NO_LINE "(no line)"

struct listing_file {
    unsigned long number;
    const char *folder, *name;
};

/* Set the first four fields and leave the rest zero. */
struct listing {
    struct arena *arena;
    const struct sources *sources; /* may be NULL */
    struct text *out;
    const char *comment; /* what starts a comment, such as "#" */

    LIST(struct listing_file) files;
    const char *last_text; /* of the line last quoted; set to NULL where a function starts */
};

/* Quotes a line, unless its text is unknown or it was the last one quoted. */
void listing_quote(struct listing *listing, const char *file, unsigned line);

/* For assembly text. Each takes what follows the name of a directive:
 *
 *   .file NUMBER ["FOLDER"] "NAME"
 *   .loc NUMBER LINE ...               which quotes the line
 */
void listing_file_directive(struct listing *listing, const char *operands);
void listing_loc_directive(struct listing *listing, const char *operands);
/* The place that the operands of a .loc directive name. */
struct location listing_locate(const struct listing *listing, const char *operands);

/* Appends text of the user's such that it cannot end the comment that it is in. */
void listing_append_comment_text(struct text *out, const char *text);

#endif
