/* Paths and file: URIs. */
#ifndef IOC_TOOLS_LSP_URI_H
#define IOC_TOOLS_LSP_URI_H

#include "support/arena.h"

/* Returns NULL unless `uri` names a file on this machine. */
const char *uri_to_path(const char *uri, struct arena *arena);
const char *uri_from_path(const char *path, struct arena *arena);

/* The same for every path to one file, as far as links allow. The file need not exist. */
const char *uri_canonical(const char *path, struct arena *arena);

#endif
