/* The files named on the command line, which are the only ones that the server reads or writes.
 * The page asks for them by number, never by name, and it alone knows about encodings. */
#ifndef IOC_TOOLS_GUI_DOCUMENT_H
#define IOC_TOOLS_GUI_DOCUMENT_H

#include "support/arena.h"
#include "tools/gui/reply.h"

struct document {
    const char *folder, *name; /* as it was named; the folder is a full path with no links */
    const char *target;        /* the full path that it led to at the start */
};

/* The file need not exist yet. Ends the process if it cannot be used. */
struct document document_find(const char *path, struct arena *arena);

/* Its bytes, with their version in the ETag header. A missing file is empty, with status 204. */
struct reply document_read(const struct document *document);

/* Replaces the file in one step, if `version` is still the one on disk. Otherwise the status is
 * 412. The ETag header has the version that is on disk afterwards. */
struct reply document_write(const struct document *document, const char *version,
                            const struct text *bytes);

#endif
