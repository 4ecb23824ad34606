/* The HTTP server. It has one thread, and waits for nothing but its next event. */
#ifndef IOC_TOOLS_GUI_SERVER_H
#define IOC_TOOLS_GUI_SERVER_H

#include "tools/gui/session.h"

/* Prints the page's address, and serves it until the page or a signal says to stop. `port` is 0 for
 * any that is free, and `browser` is NULL for none. */
void server_run(struct session *session, unsigned port, const char *browser, struct arena *arena);

#endif
