/* What the platform says of itself. */
#ifndef IOC_RUNTIME_CORE_PLATFORM_H
#define IOC_RUNTIME_CORE_PLATFORM_H

#include "runtime-loader/base/opencl.h"

#define PLATFORM_VENDOR "The ioc project"
#define PLATFORM_VERSION "OpenCL 3.0 ioc " IOC_VERSION
#define PLATFORM_NUMERIC_VERSION CL_MAKE_VERSION(3, 0, 0)

/* Those of every device. */
#ifndef GL_EXTENSIONS /* a system whose OpenGL we cannot share with leaves it empty */
#define GL_EXTENSIONS " cl_khr_gl_sharing cl_khr_gl_event"
#endif
#define PLATFORM_EXTENSIONS                                                                        \
    "cl_khr_icd cl_khr_create_command_queue cl_khr_extended_versioning" GL_EXTENSIONS
#define EXTENSION_VERSION CL_MAKE_VERSION(1, 0, 0)

#endif
