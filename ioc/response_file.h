/* Words of the command line that are kept in a file, and given as @FILE. */
#ifndef IOC_IOC_RESPONSE_FILE_H
#define IOC_IOC_RESPONSE_FILE_H

#include "frontend/build_options.h"

/* Returns `words`, which end with NULL, with each @FILE replaced by the words in FILE, and adds
 * those files to `files`. Returns NULL after reporting. */
const char *const *response_files_expand(char **words, struct arena *arena, option_words *files,
                                         struct diag *diag);

#endif
