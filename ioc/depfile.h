/* The rule that tells make or Ninja which files a build read. */
#ifndef IOC_IOC_DEPFILE_H
#define IOC_IOC_DEPFILE_H

#include "frontend/frontend.h"
#include "ioc/request.h"

/* Returns false after reporting to `diag`. */
bool depfile_format(const struct request *request, const struct frontend_files *files,
                    struct text *rule, struct diag *diag);

#endif
