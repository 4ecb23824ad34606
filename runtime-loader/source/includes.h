/* The headers that a build read. A list of paths is a run of strings, each with its terminator. */
#ifndef IOC_RUNTIME_SOURCE_INCLUDES_H
#define IOC_RUNTIME_SOURCE_INCLUDES_H

#include "container/sha256.h"
#include "runtime-loader/base/bytes.h"

#include <time.h>

/* Whether text uses a macro whose value the cache cannot check, such as __TIME__. */
bool includes_text_is_volatile(const struct bytes *text);

/* Appends the prerequisites in a Make depfile to a list. */
bool includes_read_depfile(const struct bytes *depfile, struct bytes *headers);

/* Digests the headers' contents, and which files exist that could be found in their place. Fails
 * if one is unreadable or volatile, or if any of these files has changed after `since`. */
bool includes_digest(const struct bytes *headers, const char *options, struct timespec since,
                     struct digest *digest);

#endif
