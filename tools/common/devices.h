/* Listing the machine's OpenCL devices, and choosing one by name. */
#ifndef IOC_TOOLS_COMMON_DEVICES_H
#define IOC_TOOLS_COMMON_DEVICES_H

#include "runtime-loader/base/opencl.h"
#include "support/arena.h"
#include "support/text.h"

struct tool_device {
    cl_platform_id platform;
    cl_device_id id;
    const char *platform_name, *name;
    unsigned platform_index, index; /* from 0; `index` counts within the platform */
    cl_device_type type;
};

typedef LIST(struct tool_device) tool_devices;

/* Every device of every platform, in the loader's order. */
tool_devices devices_list(struct arena *arena);

/* Returns the first device that fits best. Each of `platform` and `device` is NULL for any, an
 * index, or part of a name in any case; a whole name fits better than a part. `device` may also be
 * cpu, gpu or accelerator. If none fits, returns NULL and appends to `why` a message that lists the
 * choices. */
const struct tool_device *devices_choose(const tool_devices *devices, const char *platform,
                                         const char *device, struct text *why);

#endif
