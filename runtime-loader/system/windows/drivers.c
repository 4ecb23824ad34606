#include "runtime-loader/system/drivers.h"

#include "runtime-loader/system/files.h"
#include "runtime-loader/system/windows/registry.h"
#include "runtime-loader/system/windows/win32.h"

#include <string.h>

static void add_registered(const char *path, enum driver_place place, void *add)
{
    (void)place;
    ((void (*)(const char *))add)(path);
}

/* There are no .icd files here, so the variable names the libraries themselves. */
void drivers_list(void (*add)(const char *name))
{
    const char *chosen = secure_getenv("IOC_GPU_VENDORS");
    if (!chosen) {
        registry_list_drivers(add_registered, (void *)add);
        return;
    }
    char *copy = strdup(chosen);
    for (char *rest = copy, *name; (name = strsep(&rest, path_separator));) {
        if (*name)
            add(name);
    }
    free(copy);
}

/* A driver that is named by its whole path finds the libraries that lie beside it. No library is
 * looked for in the working folder, and a broken one opens no dialogue box. */
void *shared_library_open(const char *name)
{
    wchar_t *wide = wide_from_utf8(name);
    if (!wide)
        return NULL;
    DWORD mode, places = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    if (strpbrk(name, ":\\"))
        places |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryExW(wide, NULL, places);
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return library;
}

void *shared_library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

/* Only ocl-icd counts a platform's devices as it starts, and Windows has Khronos's loader. */
bool is_in_icd_loader(const void *code)
{
    (void)code;
    return false;
}
