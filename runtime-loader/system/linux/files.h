/* Writing files, for the compiler, its cache and loading slices. */
#ifndef IOC_RUNTIME_SYSTEM_LINUX_FILES_H
#define IOC_RUNTIME_SYSTEM_LINUX_FILES_H

#include "runtime-loader/system/files.h"

#include <stdbool.h>
#include <stddef.h>

/* `path` is changed meanwhile. */
void file_create_parents(char *path);
bool file_write_all(int file, const void *data, size_t size);

/* Returns the descriptor of a new file in memory with these contents, or -1 and sets errno. */
int memory_file_create(const char *name, const void *data, size_t size);

#endif
