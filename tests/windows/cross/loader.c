/* An OpenCL.dll like the outdated ones: it reads the vendors key, but not the adapters' keys. It
 * also takes one library each from OCL_ICD_FILENAMES and OPENCL_LAYERS. Calls go to the first
 * platform's driver. Wine's own OpenCL.dll would pass them on to Linux. */
#include "runtime-loader/base/opencl.h"

#include <CL/cl_layer.h>
#include <windows.h>

enum {
    MOST = 16,
    LONGEST = 1024
};

static cl_icd_dispatch table;
static cl_platform_id platforms[MOST];
static cl_uint platform_count;

#define FORWARD(name)                                                                              \
    __attribute__((naked, dllexport)) void forward_##name(void) __asm__(#name);                    \
    void forward_##name(void)                                                                      \
    {                                                                                              \
        __asm__("jmp *%0" : : "m"(table.name));                                                    \
    }
#include "calls.h"

static void *function_of(const wchar_t *library, const char *name)
{
    return (void *)GetProcAddress(LoadLibraryW(library), name);
}

static void add_driver(const wchar_t *path)
{
    void *(*look_up)(const char *) = function_of(path, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    if (list && platform_count < MOST && list(1, &platforms[platform_count], NULL) == CL_SUCCESS)
        platform_count++;
}

static void start(void)
{
    wchar_t path[LONGEST];
    if (GetEnvironmentVariableW(L"OCL_ICD_FILENAMES", path, LONGEST)) {
        path[wcscspn(path, L";")] = 0;
        add_driver(path);
    }
    HKEY key = NULL;
    RegOpenKeyW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Khronos\\OpenCL\\Vendors", &key);
    DWORD is_off, size = sizeof is_off;
    for (DWORD i = 0;
         !RegEnumValueW(key, i, path, &(DWORD){LONGEST}, NULL, NULL, (BYTE *)&is_off, &size); i++) {
        if (!is_off)
            add_driver(path);
    }
    if (!platform_count)
        return;
    const cl_icd_dispatch *top = *(const cl_icd_dispatch **)platforms[0];
    if (GetEnvironmentVariableW(L"OPENCL_LAYERS", path, LONGEST)) {
        pfn_clInitLayer init = function_of(path, "clInitLayer");
        init(sizeof table / sizeof(void *), top, &(cl_uint){0}, &top);
    }
    table = *top;
}

__attribute__((dllexport)) cl_int list_platforms(cl_uint room, cl_platform_id *result,
                                                 cl_uint *count) __asm__("clGetPlatformIDs");
cl_int list_platforms(cl_uint room, cl_platform_id *result, cl_uint *count)
{
    if (!platform_count)
        start();
    for (cl_uint i = 0; i < room && i < platform_count; i++)
        result[i] = platforms[i];
    if (count)
        *count = platform_count;
    return platform_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}
