/* Several inputs in one call, each built as if it had been given alone. */
#ifndef IOC_IOC_BATCH_H
#define IOC_IOC_BATCH_H

#include "ioc/serve.h"

/* Returns the worst status of them all. */
enum status batch_serve(const struct command_line *line, struct arena *arena, struct diag *usage);

#endif
