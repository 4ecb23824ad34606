/* OpenCL build options: the string that clBuildProgram and `ioc -bo` take. */
#ifndef IOC_FRONTEND_BUILD_OPTIONS_H
#define IOC_FRONTEND_BUILD_OPTIONS_H

#include "ir/build_options.h"
#include "support/diag.h"

/* The result lives in `arena`. Returns false after reporting to `diag`. */
bool frontend_parse_options(const char *text, struct arena *arena, struct build_options *options,
                            struct diag *diag);

/* Reports each vendor's option, unless `dialects` has the bit of that `enum target_dialect`. */
void frontend_check_dialects(const struct build_options *options, unsigned dialects,
                             struct arena *arena, struct diag *diag);

#endif
