/* The channel orders and channel types of images. */
#ifndef IOC_TOOLS_COMMON_IMAGE_FORMATS_H
#define IOC_TOOLS_COMMON_IMAGE_FORMATS_H

#include "runtime-loader/base/opencl.h"

struct channel_order {
    cl_channel_order code;
    const char *name;
    const char *channels; /* in memory: r, g, b, a, l for grey and x for padding */
};

struct channel_type {
    cl_channel_type code;
    const char *name;
    const char *scalar; /* the OpenCL C type that holds a channel, or a packed pixel */
    enum {
        CHANNEL_NORMALISED,
        CHANNEL_INTEGER,
        CHANNEL_FLOAT,
        CHANNEL_PACKED
    } kind;
};

/* Each table ends with an entry that has no name. */
extern const struct channel_order channel_orders[];
extern const struct channel_type channel_types[];

#endif
