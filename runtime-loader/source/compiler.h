/* Building from source, by running the `ioc` that is installed beside the runtime. */
#ifndef IOC_RUNTIME_SOURCE_COMPILER_H
#define IOC_RUNTIME_SOURCE_COMPILER_H

#include "runtime-loader/opencl.h"
#include "runtime-loader/source/bytes.h"

enum {
    TARGET_OPTION_COUNT = 3
};

struct compilation {
    const struct bytes *source;
    const char *options;
    const char *target[TARGET_OPTION_COUNT]; /* from device_ops.compiler_target; may be NULL */

    /* The results, which the caller frees. */
    struct bytes binary;
    struct bytes log;
};

bool compiler_is_available(void);

/* Returns what clBuildProgram should, or CL_INVALID_DEVICE if ioc does not know the target. */
cl_int compiler_build(struct compilation *job);

#endif
