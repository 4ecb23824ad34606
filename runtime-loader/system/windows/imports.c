/* Most of it is the system's Universal C Runtime, whose maths is as exact as kernels need. Printing
 * is MinGW's, which has all of C's conversions. */
#include "runtime-loader/system/windows/imports.h"

#include "runtime-loader/system/windows/win32.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void *from_system(const char *name)
{
    static _Atomic HMODULE library;
    if (!library)
        library = LoadLibraryExW(L"ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return library ? (void *)GetProcAddress(library, name) : NULL;
}

void *imports_find(const char *name)
{
    /* The system's lacks these, or gives them a `long` of 32 bits. */
    const struct {
        const char *name;
        void *address;
    } own[] = {{"stdout", stdout},
               {"fprintf", __mingw_fprintf},
               {"fflush", fflush},
               {"flockfile", _lock_file},
               {"funlockfile", _unlock_file},
               {"bcmp", memcmp},
               {"fabsf", fabsf},
               {"frexpf", frexpf},
               {"ldexpf", ldexpf},
               {"sincos", sincos},
               {"sincosf", sincosf},
               {"lrint", llrint},
               {"lrintf", llrintf},
               {"lround", llround},
               {"lroundf", llroundf}};
    for (size_t i = 0; i < ARRAYSIZE(own); i++) {
        if (strcmp(name, own[i].name) == 0)
            return own[i].address;
    }
    return from_system(name);
}
