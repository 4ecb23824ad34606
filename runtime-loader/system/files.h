/* Files, by paths in UTF-8. */
#ifndef IOC_RUNTIME_SYSTEM_FILES_H
#define IOC_RUNTIME_SYSTEM_FILES_H

/* What parts the paths in a variable of the environment. */
extern const char path_separator[];

/* Opens for reading, on a descriptor above the standard ones that is closed on exec. */
int file_open(const char *path, int flags);

#endif
