/* What source code may assume about the device that it is compiled for. */
#ifndef IOC_FRONTEND_DEVICE_H
#define IOC_FRONTEND_DEVICE_H

#include <stdbool.h>

struct frontend_device {
    const char *name; /* for messages */
    const char *triple;
    unsigned opencl_version;       /* __OPENCL_VERSION__ */
    const char *const *extensions; /* ends with NULL */
    bool has_images, has_printf;
};

extern const struct frontend_device frontend_cpu;

#endif
