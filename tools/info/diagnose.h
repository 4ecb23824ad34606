/* Examining the machine's OpenCL set-up. */
#ifndef IOC_TOOLS_INFO_DIAGNOSE_H
#define IOC_TOOLS_INFO_DIAGNOSE_H

#include "tools/info/report.h"

/* Fills an empty report with the loader, drivers, platforms and problems. */
void diagnose(struct report *report);

#endif
