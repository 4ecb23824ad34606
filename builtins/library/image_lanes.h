/* How vector code passes pixels to image_formats.cl. This is both C and OpenCL C. */
#ifndef IOC_BUILTINS_LIBRARY_IMAGE_LANES_H
#define IOC_BUILTINS_LIBRARY_IMAGE_LANES_H

#include "container/cpu_image.h"

enum {
    IMAGE_LANES = 16
};

struct image_lanes {
    uint64_t numbers[IMAGE_LANES];
    uint32_t colours[4][IMAGE_LANES];
};

#endif
