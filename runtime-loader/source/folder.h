/* A temporary folder for the files that the compiler reads and writes. */
#ifndef IOC_RUNTIME_SOURCE_FOLDER_H
#define IOC_RUNTIME_SOURCE_FOLDER_H

#include "runtime-loader/source/bytes.h"

#include <limits.h>

/* Its path needs no quoting in any of ioc's options. Both return false and set errno. */
bool folder_create(char path[PATH_MAX]);

/* Creates the folders that `name` needs. If the file is there, it stays as it is. */
bool folder_add_file(const char *folder, const char *name, const struct bytes *contents);

void folder_remove(const char *path);

#endif
