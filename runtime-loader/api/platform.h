/* The one platform. */
#ifndef IOC_RUNTIME_API_PLATFORM_H
#define IOC_RUNTIME_API_PLATFORM_H

#include "runtime-loader/core/object.h"
#include "runtime-loader/core/platform.h"

cl_platform_id platform_get(void);

#endif
