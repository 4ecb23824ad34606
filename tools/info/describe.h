/* Sending all that a platform and its devices say of themselves. For probes only. */
#ifndef IOC_TOOLS_INFO_DESCRIBE_H
#define IOC_TOOLS_INFO_DESCRIBE_H

#include "runtime-loader/base/opencl.h"

/* Sends a NODE_PLATFORM for each platform that `list` gives. The other calls go through `api`, or
 * through each platform's own dispatch table if that is NULL. */
void describe_platforms(cl_api_clGetPlatformIDs list, const cl_icd_dispatch *api);

#endif
