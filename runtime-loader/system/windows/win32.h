/* The system's own header, and its text. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_WIN32_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_WIN32_H

#include <windows.h>

/* The caller frees the results, which are NULL on failure. */
wchar_t *wide_from_utf8(const char *text);
char *utf8_from_wide(const wchar_t *text);

#endif
