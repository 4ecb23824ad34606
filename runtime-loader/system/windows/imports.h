/* The C library that a slice sees. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_IMPORTS_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_IMPORTS_H

/* Returns NULL for a name that it lacks. */
void *imports_find(const char *name);

#endif
