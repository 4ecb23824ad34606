/* Trying one driver by itself, so that a fault can be put down to it. */
#ifndef IOC_TOOLS_INFO_DRIVER_H
#define IOC_TOOLS_INFO_DRIVER_H

#include "tools/info/report.h"

/* Reports the faults of a NODE_DRIVER, and gives it a property "platform" for each platform's name.
 * Adds the platforms themselves to `platforms`. Returns false if it crashed or hung. */
bool driver_examine(struct report *report, struct node *driver, struct node *platforms);

#endif
