/* Finding the drivers that the loader will try, by its own rules. */
#ifndef IOC_TOOLS_INFO_VENDORS_H
#define IOC_TOOLS_INFO_VENDORS_H

#include "tools/info/loader.h"

/* Adds a NODE_DRIVER for each, named for the .icd file or variable that gives it and with the
 * property "library". Reports bad .icd files, and variables that hide or reorder platforms. */
void vendors_find(struct report *report, const struct loader *loader);

#endif
