/* The text of the user's program, for quoting in diagnostics and listings. */
#ifndef IOC_SUPPORT_SOURCES_H
#define IOC_SUPPORT_SOURCES_H

#include "support/arena.h"

/* Consecutive lines of one file. Names and numbers are those that #line directives give. */
struct source_run {
    const char *file;
    unsigned first_line;
    LIST(const char *) lines;
};

/* A zeroed one is empty. */
struct sources {
    LIST(struct source_run) runs;
};

/* Drops a leading "./", as debug information does from some names. */
const char *sources_plain_name(const char *file);

/* The end of `file` that tells it from the other sources: its name, with as few folders as will do.
 */
const char *sources_short_name(const struct sources *sources, const char *file);

/* Copies `file` and `text`, which has no line ending. */
void sources_add_line(struct sources *sources, struct arena *arena, const char *file, unsigned line,
                      const char *text, size_t length);

/* Returns NULL if the line is unknown or `sources` is NULL. */
const char *sources_line(const struct sources *sources, const char *file, unsigned line);

#endif
