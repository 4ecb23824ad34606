/* How well what the user typed fits a platform or a device. */
#ifndef IOC_TOOLS_COMMON_MATCH_H
#define IOC_TOOLS_COMMON_MATCH_H

#include "runtime-loader/base/opencl.h"

enum match {
    MATCH_NONE,
    MATCH_PART,
    MATCH_WHOLE
};

/* `wanted` is NULL for any, an index, part of the name in any case, or a type of device: cpu, gpu
 * or accelerator. `type` is 0 for a platform. */
enum match match_name(const char *wanted, const char *name, unsigned index, cl_device_type type);

#endif
