/* Reading what the user wrote for one argument, such as "float:1024:random:-1,1". */
#ifndef IOC_TOOLS_ANALYZE_SPEC_H
#define IOC_TOOLS_ANALYZE_SPEC_H

#include "tools/analyze/array.h"
#include "tools/analyze/kernel.h"

enum source {
    SOURCE_ZERO,
    SOURCE_FILL,
    SOURCE_RAMP,
    SOURCE_RANDOM,
    SOURCE_FILE,
    SOURCE_NULL
};

struct sampling {
    cl_uint normalized, addressing, filter;
};

struct argument {
    const struct kernel *kernel;
    unsigned index;
    enum kind kind;
    const struct image_shape *shape;
    struct sampling sampling;
    enum source source;
    const char *operand; /* what follows the source's name; "" for nothing */
    struct array array;  /* at first, only as much of its layout as was written or declared */
};

#define BLAME(argument, ...) kernel_blame((argument)->kernel, (argument)->index, __VA_ARGS__)

/* Ends the process if there is a mistake. */
struct argument spec_read(const struct kernel *kernel, unsigned index, const char *text);

/* Each takes a name in any case, with or without its "CL_", and returns NULL for an unknown one. */
const struct channel_order *spec_channel_order(const char *name);
const struct channel_type *spec_channel_type(const char *name);

#endif
