/* The Language Server Protocol, on standard input and output. */
#ifndef IOC_TOOLS_LSP_SERVER_H
#define IOC_TOOLS_LSP_SERVER_H

#include "tools/lsp/settings.h"

#include <stdbool.h>

/* Serves one editor. Returns true if it asked for a shutdown before it left. */
bool server_run(struct settings *settings);

#endif
