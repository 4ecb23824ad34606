#include "runtime-loader/system/windows/win32.h"

#include <errno.h>
#include <io.h>
#include <stdint.h>
#include <string.h>

wchar_t *wide_from_utf8(const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = length ? malloc(length * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *utf8_from_wide(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = size ? malloc(size) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* The C library's copy of the environment misses what the application has set since it started. */
static char *read_variable(const char *name)
{
    wchar_t *key = wide_from_utf8(name);
    DWORD length = key ? GetEnvironmentVariableW(key, NULL, 0) : 0;
    wchar_t *wide = length ? calloc(length, sizeof *wide) : NULL;
    char *value =
        wide && GetEnvironmentVariableW(key, wide, length) < length ? utf8_from_wide(wide) : NULL;
    free(wide);
    free(key);
    return value;
}

/* Each value is kept once, however often it is asked for. */
char *utf8_getenv(const char *name)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static void *values;
    char *value = read_variable(name);
    if (!value)
        return NULL;
    AcquireSRWLockExclusive(&lock);
    char **node = (char **)tsearch(value, &values, (int (*)(const void *, const void *))strcmp);
    char *kept = node ? *node : NULL;
    ReleaseSRWLockExclusive(&lock);
    if (kept != value)
        free(value);
    return kept;
}

char *secure_getenv(const char *name)
{
    char *value = utf8_getenv(name);
    /* Wine calls every process elevated, and gives none more rights than another. */
    if (!value || GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version"))
        return value;
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    TOKEN_ELEVATION_TYPE type = TokenElevationTypeFull;
    GetTokenInformation(token, TokenElevationType, &type, sizeof type, &(DWORD){0});
    CloseHandle(token);
    return type == TokenElevationTypeFull ? NULL : value;
}

ssize_t pread(int file, void *data, size_t size, off_t offset)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    if (ReadFile((HANDLE)_get_osfhandle(file), data, size < INT32_MAX ? size : INT32_MAX, &count,
                 &place) ||
        GetLastError() == ERROR_HANDLE_EOF)
        return count;
    errno = EIO;
    return -1;
}

void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    for (size_t i = 0; i + wanted_size <= size; i++) {
        if (memcmp((const char *)data + i, wanted, wanted_size) == 0)
            return (char *)data + i;
    }
    return NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *word = *rest, *end = word ? strpbrk(word, separators) : NULL;
    if (end)
        *end++ = '\0';
    *rest = end;
    return word;
}
