/* Giving an argument its contents, from numbers, a generator or a file. Mistakes end the process.
 */
#ifndef IOC_TOOLS_ANALYZE_DATA_H
#define IOC_TOOLS_ANALYZE_DATA_H

#include "tools/analyze/spec.h"

/* Completes the layout of `argument->array` and fills it. What has no size of its own takes
 * `usual`; if that is not known either, this does nothing and returns false. */
bool data_load(struct argument *argument, struct extent usual, uint64_t seed);

/* Reads a raw or PNG file that must fit the layout of a loaded argument. */
struct array data_read_like(const struct argument *argument, const char *path);

#endif
