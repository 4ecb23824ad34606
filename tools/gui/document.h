/* The files named on the command line, and those that a build included. The server reads and writes
 * no others. The page asks for them by number, never by name, and it alone knows about encodings.
 */
#ifndef IOC_TOOLS_GUI_DOCUMENT_H
#define IOC_TOOLS_GUI_DOCUMENT_H

#include "support/arena.h"
#include "tools/gui/reply.h"

struct document {
    const char *folder, *name; /* as it was named; the folder is a full path with no links */
    const char *target;        /* the full path that it led to at the start */
    bool is_writable;
};

/* The file need not exist yet. Ends the process if it cannot be used. */
struct document document_find(const char *path, struct arena *arena);

/* For a file that ioc included, which is writable only if it is named as source is. Returns false
 * if its folder is gone. */
bool document_find_included(const char *path, struct arena *arena, struct document *document);

/* Changes whenever the file does, and costs little. */
struct stamp {
    char text[64];
};
struct stamp document_stamp(const struct document *document);

/* Its bytes, with their version in the ETag header. A missing file is empty, with status 204. */
struct reply document_read(const struct document *document);

/* Replaces the file in one step, if `version` is still the one on disk. Otherwise the status is
 * 412. The ETag header has the version that is on disk afterwards. */
struct reply document_write(const struct document *document, const char *version,
                            const struct text *bytes);

#endif
