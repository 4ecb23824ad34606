/* What the command line gave, and what the compiler offers. */
#ifndef IOC_TOOLS_GUI_SESSION_H
#define IOC_TOOLS_GUI_SESSION_H

#include "tools/gui/document.h"

struct session {
    struct arena *arena;
    LIST(struct document) documents;
    const char *simd, *arch, *options; /* the first choices; the two lists may be NULL */
    unsigned build_seconds;
    const char *compiler, *folder;
    const char *description; /* JSON for the page */
};

/* Returns its number. A file that is known already keeps the one that it has. */
unsigned session_add_document(struct session *session, struct document document);

/* Appends a JSON array of each document's stamp. */
void session_write_stamps(const struct session *session, struct text *json);

/* Makes documents of the files in `list`, which has the fields of EDITOR_INCLUDED and then an empty
 * one, and appends a JSON array of them. Returns where the list ends. */
const char *session_add_includes(struct session *session, const struct text *list,
                                 struct text *json);

/* Fills `compiler` with the ioc beside this program, `folder` with the working one, and
 * `description`. Ends the process if there is no such ioc, or it lacks a target that was chosen. */
void session_prepare(struct session *session, struct arena *arena);

#endif
