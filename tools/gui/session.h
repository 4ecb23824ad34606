/* What the command line gave, and what the compiler offers. */
#ifndef IOC_TOOLS_GUI_SESSION_H
#define IOC_TOOLS_GUI_SESSION_H

#include "tools/gui/document.h"

struct session {
    LIST(struct document) documents;
    const char *simd, *arch, *options; /* the first choices; the two lists may be NULL */
    unsigned build_seconds;
    const char *compiler;
    const char *description; /* JSON for the page */
};

/* Fills `compiler` with the ioc beside this program, and `description`. Ends the process if there
 * is no such ioc, or it lacks a target that was chosen. */
void session_prepare(struct session *session, struct arena *arena);

#endif
