/* ioc-trace -record: running a program under the pack layer, which records its builds. */
#ifndef IOC_TOOLS_TRACE_RECORDING_H
#define IOC_TOOLS_TRACE_RECORDING_H

#include "support/arena.h"

#include <stdbool.h>

/* `words` are the program and its arguments. Ends this process as the program ended. */
_Noreturn void recording_run(const char *recording, char *const *words, bool is_quiet,
                             struct arena *arena);

#endif
