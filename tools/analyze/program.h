/* Building a file of source, SPIR-V or binary code. */
#ifndef IOC_TOOLS_ANALYZE_PROGRAM_H
#define IOC_TOOLS_ANALYZE_PROGRAM_H

#include "tools/analyze/settings.h"
#include "tools/common/devices.h"

/* Ends the process, after the build log, if that fails. */
cl_program program_build(const struct target *target, const struct tool_device *device,
                         cl_context context, struct arena *arena);

#endif
