#include "runtime-loader/core/platform.h"

#include "runtime-loader/source/compiler.h"
#include "runtime-loader/source/translator.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool is_3_1;

/* Programs that hold a list of the versions stop at a new one, so the user must ask for it. It
 * promises a compiler for OpenCL C 3.1 and for SPIR-V. */
static void choose_version(void)
{
    const char *setting = getenv("IOC_OPENCL_VERSION");
    is_3_1 = setting && strcmp(setting, "3.1") == 0 && compiler_is_available() &&
             translator_is_installed();
}

bool platform_is_3_1(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_version);
    return is_3_1;
}

const char *platform_version(void)
{
    return platform_is_3_1() ? "OpenCL 3.1 ioc " IOC_VERSION : "OpenCL 3.0 ioc " IOC_VERSION;
}

cl_version platform_numeric_version(void)
{
    return platform_is_3_1() ? CL_MAKE_VERSION(3, 1, 0) : CL_MAKE_VERSION(3, 0, 0);
}
