#ifndef IOC_RUNTIME_API_CONTEXT_H
#define IOC_RUNTIME_API_CONTEXT_H

#include "runtime-loader/gl/share.h"

/* Checks a context's properties. `count` includes the final zero. */
cl_int context_read_properties(const cl_context_properties *properties, size_t *count,
                               struct gl_origin *origin);

#endif
