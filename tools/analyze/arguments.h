/* All of a kernel's arguments, from the -arg options. */
#ifndef IOC_TOOLS_ANALYZE_ARGUMENTS_H
#define IOC_TOOLS_ANALYZE_ARGUMENTS_H

#include "tools/analyze/spec.h"

/* Returns one for each parameter, with its contents. Sets `global`, if it was not given, to the
 * size of the first buffer or image that has one. Mistakes end the process. */
struct argument *arguments_read(const struct kernel *kernel, const struct settings *settings,
                                struct extent *global);

/* Whether it is a buffer or an image, and not null. */
bool argument_is_memory(const struct argument *argument);

#endif
