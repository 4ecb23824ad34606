/* Converting a colour to a pixel, as a kernel's write_image functions do. */
#ifndef IOC_RUNTIME_API_PIXEL_H
#define IOC_RUNTIME_API_PIXEL_H

#include "container/cpu_image.h"

/* In memory, its first pixel_size bytes. */
struct pixel {
    uint64_t words[2];
};

/* `colour` has a float, int or uint for each channel up to the last that the format has. */
struct pixel pixel_pack(const struct cpu_image_format *format, const void *colour);

#endif
