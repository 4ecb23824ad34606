/* For "did you mean". */
#ifndef IOC_SUPPORT_SPELLING_H
#define IOC_SUPPORT_SPELLING_H

#include "support/arena.h"

/* The lower, the likelier that `known` was meant. Case does not count. */
size_t spelling_distance(struct arena *arena, const char *typed, const char *known);

#endif
