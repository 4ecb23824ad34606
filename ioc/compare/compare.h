/* -cmd=compare: two reports, side by side. */
#ifndef IOC_IOC_COMPARE_COMPARE_H
#define IOC_IOC_COMPARE_COMPARE_H

#include "ioc/log.h"
#include "ioc/result.h"

/* Writes the text to the log, and any page to `result`. Returns false after reporting. */
bool compare_run(const struct request *request, struct log *log, struct result *result);

#endif
