/* Reading the whole of a file that the user named, which may be a pipe or an endless device. */
#ifndef IOC_SUPPORT_READ_FILE_H
#define IOC_SUPPORT_READ_FILE_H

#include "support/arena.h"
#include "support/text.h"

/* Fills the empty `file`, which the caller frees in any case. The path "-" is standard input.
 * Returns NULL, or why it could not be read. */
const char *read_file(const char *path, unsigned most_mebibytes, struct arena *arena,
                      struct text *file);

#endif
