#ifndef IOC_RUNTIME_SOURCE_PACK_HEADERS_H
#define IOC_RUNTIME_SOURCE_PACK_HEADERS_H

#include "container/pack.h"

/* Returns the name of a header for which a build with `options` could now read other text, or NULL.
 * A header that is absent has not changed. */
const char *pack_changed_header(const struct pack_record *record, const char *options);

#endif
