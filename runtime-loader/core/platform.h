/* What the platform says of itself. */
#ifndef IOC_RUNTIME_CORE_PLATFORM_H
#define IOC_RUNTIME_CORE_PLATFORM_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>

#define PLATFORM_VENDOR "The ioc project"

/* Those of every device. */
#ifndef GL_EXTENSIONS /* a system whose OpenGL we cannot share with leaves it empty */
#define GL_EXTENSIONS " cl_khr_gl_sharing cl_khr_gl_event"
#endif
#define PLATFORM_EXTENSIONS                                                                        \
    "cl_khr_icd cl_khr_create_command_queue cl_khr_extended_versioning" GL_EXTENSIONS
#define EXTENSION_VERSION CL_MAKE_VERSION(1, 0, 0)

/* The version of the platform and of its CPU device, which is otherwise 3.0. */
bool platform_is_3_1(void);
const char *platform_version(void);
cl_version platform_numeric_version(void);

#endif
