/* Lists of extensions, features and the like, which a query gives as text or with versions. */
#ifndef IOC_RUNTIME_CORE_NAMES_H
#define IOC_RUNTIME_CORE_NAMES_H

#include "runtime-loader/core/object.h"

/* Gives a cl_name_version for each word of `names`. */
cl_int answer_versioned_names(struct query query, const char *names, cl_version version);

#endif
