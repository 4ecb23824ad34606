/* ioc-info for Windows: which drivers are registered, which platforms an application gets from
 * OpenCL.dll, and what is wrong between the two. */
#include "runtime-loader/base/opencl.h"
#include "runtime-loader/system/drivers.h"
#include "runtime-loader/system/windows/registry.h"
#include "runtime-loader/system/windows/win32.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST = 64,
    NAME_SIZE = 256
};

struct platforms {
    unsigned count;
    char names[MOST][NAME_SIZE];
};

struct survey {
    struct platforms of_vendors, of_adapters, of_loader;
    unsigned problems;
};

static void print_devices(const cl_icd_dispatch *calls, cl_platform_id platform)
{
    cl_device_id devices[MOST];
    cl_uint count = 0;
    if (calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        char name[NAME_SIZE] = "";
        calls->clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        printf("    Device: %s\n", name);
    }
}

/* Prints and notes the platforms that `list` gives. Each starts with the address of its table. */
static void add_platforms(clIcdGetPlatformIDsKHR_fn list, struct platforms *found, bool has_devices)
{
    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    if (list(MOST, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST && found->count < MOST; i++) {
        const cl_icd_dispatch *calls =
            platforms[i] ? *(const cl_icd_dispatch **)platforms[i] : NULL;
        if (!calls || !calls->clGetPlatformInfo || !calls->clGetDeviceIDs)
            continue;
        char *name = found->names[found->count++];
        calls->clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, NAME_SIZE - 1, name, NULL);
        printf("  Platform: %s\n", name);
        if (has_devices)
            print_devices(calls, platforms[i]);
    }
}

static void add_driver(const char *path, enum driver_place place, void *data)
{
    struct survey *survey = data;
    bool is_vendors = place == DRIVER_IN_VENDORS;
    printf("Driver in %s: %s\n", is_vendors ? "the vendors key" : "a display adapter's key", path);
    void *library = shared_library_open(path);
    void *(*look_up)(const char *) =
        library ? shared_library_symbol(library, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    if (list) {
        add_platforms(list, is_vendors ? &survey->of_vendors : &survey->of_adapters, false);
        return;
    }
    printf("Problem: %s %s. Install it again, or remove its entry.\n", path,
           library ? "is not an OpenCL driver" : "cannot be loaded");
    survey->problems++;
}

static bool ask_loader(struct survey *survey)
{
    HMODULE loader = shared_library_open("OpenCL.dll");
    clIcdGetPlatformIDsKHR_fn list =
        loader ? shared_library_symbol(loader, "clGetPlatformIDs") : NULL;
    if (!list) {
        puts("Problem: there is no OpenCL.dll. Install a graphics driver, or put Khronos's loader "
             "beside the application.");
        survey->problems++;
        return false;
    }
    wchar_t wide[MAX_PATH] = L"";
    GetModuleFileNameW(loader, wide, ARRAYSIZE(wide));
    char *path = utf8_from_wide(wide);
    printf("Loader: %s\n", path ? path : "OpenCL.dll");
    free(path);
    add_platforms(list, &survey->of_loader, true);
    return true;
}

/* Among the first `end`. */
static unsigned count_named(const struct platforms *platforms, unsigned end, const char *name)
{
    unsigned count = 0;
    for (unsigned i = 0; i < end; i++)
        count += strcmp(platforms->names[i], name) == 0;
    return count;
}

static void diagnose(struct survey *survey)
{
    const struct platforms *seen = &survey->of_loader;
    for (unsigned i = 0; i < survey->of_adapters.count; i++) {
        const char *name = survey->of_adapters.names[i];
        if (count_named(seen, seen->count, name) || count_named(&survey->of_adapters, i, name))
            continue;
        printf("Problem: OpenCL.dll is outdated. It misses the platform '%s', whose driver is in a "
               "display adapter's key. Replace it with a recent one.\n",
               name);
        survey->problems++;
    }
    for (unsigned i = 0; i < seen->count; i++) {
        if (count_named(seen, i, seen->names[i]) != 1)
            continue;
        printf("Problem: two platforms are named '%s', so an application that chooses by name may "
               "get either. Remove the older driver's entry.\n",
               seen->names[i]);
        survey->problems++;
    }
}

int main(int argc, char **argv)
{
    static struct survey survey;
    if (argc > 1) {
        (void)fprintf(stderr, "ioc-info: error: unknown option '%s': it takes none\n", argv[1]);
        return 2;
    }
    /* If a driver crashes, the last line names it. */
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    registry_list_drivers(add_driver, &survey);
    if (ask_loader(&survey))
        diagnose(&survey);
    if (!survey.problems)
        puts("No problems found.");
    SetConsoleOutputCP(code_page);
    return survey.problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
