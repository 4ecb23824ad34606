/* The page and its editor, which are part of the program. */
#ifndef IOC_TOOLS_GUI_ASSETS_H
#define IOC_TOOLS_GUI_ASSETS_H

#include "tools/gui/reply.h"

/* The page itself has the empty name. */
struct reply assets_get(const char *name);

#endif
