/* Building from source, by running the `ioc` that is installed beside the runtime. */
#ifndef IOC_RUNTIME_SOURCE_COMPILER_H
#define IOC_RUNTIME_SOURCE_COMPILER_H

#include "runtime-loader/opencl.h"
#include "runtime-loader/source/bytes.h"

struct compilation {
    const struct bytes *source;
    const char *options;
    const char *target[2]; /* from device_ops.compiler_target */

    /* The results, which the caller frees. */
    struct bytes binary;
    struct bytes log;
};

bool compiler_is_available(void);

/* Returns what clBuildProgram should. */
cl_int compiler_build(struct compilation *job);

#endif
