#include "runtime-loader/system/files.h"

#include "runtime-loader/system/windows/win32.h"
#include "support/standard_files.h"

#include <errno.h>
#include <io.h>

const char path_separator[] = ";";

int file_open(const char *path, int flags)
{
    wchar_t *wide = wide_from_utf8(path);
    int file = wide ? _wopen(wide, O_RDONLY | O_BINARY | O_NOINHERIT | flags) : -1;
    int error = wide ? errno : EILSEQ;
    free(wide);
    errno = error;
    return file;
}

/* The C library here holds descriptors 0 to 2 even in a process that has no standard files. */
void standard_files_reserve(void)
{
}

void standard_files_release(void)
{
}
