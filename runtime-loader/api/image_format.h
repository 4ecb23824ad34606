/* The API's view of the formats in container/cpu_image_formats.h. */
#ifndef IOC_RUNTIME_API_IMAGE_FORMAT_H
#define IOC_RUNTIME_API_IMAGE_FORMAT_H

#include "container/cpu_image.h"
#include "runtime-loader/core/image_type.h"

/* Describes a format that an image of this type is to have, or tells why it cannot. */
cl_int image_format_resolve(const cl_image_format *given, const struct image_type *type,
                            struct cpu_image_format *format);

/* Whether an image of format `view` can be made from an image of format `source`. */
bool image_format_can_view(const struct cpu_image_format *view,
                           const struct cpu_image_format *source);

#endif
