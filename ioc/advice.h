/* The advice of all targets as one list. */
#ifndef IOC_IOC_ADVICE_H
#define IOC_IOC_ADVICE_H

#include "ioc/slices.h"

/* In the order of the source, with each kind once for a line. It lasts as long as the slices. */
advice_list advice_gather(const struct slice *slices, unsigned count, struct arena *arena);

/* The name that reports and editors give a kind. */
const char *advice_code(enum advice_kind kind);

#endif
