/* The one platform. */
#ifndef IOC_RUNTIME_API_PLATFORM_H
#define IOC_RUNTIME_API_PLATFORM_H

#include "runtime-loader/core/object.h"
#include "runtime-loader/core/platform.h"

cl_platform_id platform_get(void);

/* A row of a table for clGetExtensionFunctionAddress. The last has no name. */
struct extension_function {
    const char *name;
    void *address;
};

#endif
