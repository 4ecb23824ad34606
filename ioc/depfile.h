/* The rule that tells make or Ninja which files a build read. */
#ifndef IOC_IOC_DEPFILE_H
#define IOC_IOC_DEPFILE_H

#include "ioc/result.h"

/* Adds it to `result`, whose other files are its targets. Returns false after reporting. */
bool depfile_format(const struct request *request, struct result *result, struct diag *diag);

#endif
