#ifndef IOC_RUNTIME_API_PLATFORM_H
#define IOC_RUNTIME_API_PLATFORM_H

#include "runtime-loader/api/object.h"

#define PLATFORM_VENDOR "The ioc project"
#define PLATFORM_VERSION "OpenCL 1.2 ioc " IOC_VERSION

cl_platform_id platform_get(void);

#endif
