/* Oclgrind's driver, changed to have only the dispatch of cl_khr_icd 2.0: its table holds nothing
 * but tags, and each function must be asked for by name. */
#include "runtime-loader/base/opencl.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void *oclgrind;

static void *find_function(cl_platform_id platform, const char *name)
{
    (void)platform;
    char own[64];
    (void)snprintf(own, sizeof own, "_%s", name);
    void *function = dlsym(oclgrind, own);
    return function ? function : dlsym(oclgrind, name);
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    oclgrind = dlopen("/usr/lib/oclgrind/liboclgrind-rt-icd.so", RTLD_NOW);
    clIcdGetPlatformIDsKHR_fn list = dlsym(oclgrind, "clIcdGetPlatformIDsKHR");
    cl_int status = list(room, platforms, count);
    if (status == CL_SUCCESS && platforms) {
        static const char tag[] = "13LCNEPO";
        cl_icd_dispatch *table = *(cl_icd_dispatch **)platforms[0];
        memset(table, 0, offsetof(cl_icd_dispatch, clSVMAlloc));
        memcpy((void *)&table->clGetPlatformIDs, tag, sizeof(void *));
        memcpy((void *)&table->clUnloadCompiler, tag, sizeof(void *));
    }
    return status;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)find_function;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
