/* Reading and writing whole files. */
#ifndef IOC_TOOLS_COMMON_FILES_H
#define IOC_TOOLS_COMMON_FILES_H

#include "support/outputs.h"

/* Appends to `contents`, whose bytes are then never NULL. Returns 0 or an errno value, which is
 * EFBIG for a file of more than `most` bytes. */
int append_file(const char *path, size_t most, struct text *contents);

/* Writes all of the files, or none and ends the process with `status`. */
void write_files(const struct output *outputs, size_t count, int status);

#endif
