/* Comparing two arrays of one layout.
 *
 * A NaN matches any NaN and nothing else, an infinity matches only itself, and 0 matches -0. */
#ifndef IOC_TOOLS_ANALYZE_COMPARE_H
#define IOC_TOOLS_ANALYZE_COMPARE_H

#include "tools/analyze/array.h"

bool compare_quietly(const struct array *got, const struct array *expected,
                     struct tolerance tolerance);

/* Prints the verdict and the first differences. `reference` says where `expected` came from. */
bool compare_aloud(const struct array *got, const struct array *expected,
                   struct tolerance tolerance, const char *name, const char *reference);

#endif
