/* The image formats of the CPU device: each order below, with each type in its families. */
#ifndef IOC_CONTAINER_CPU_IMAGE_FORMATS_H
#define IOC_CONTAINER_CPU_IMAGE_FORMATS_H

#include "container/cpu_image.h"

#include <stdbool.h>

/* Describes the supported format with this number, counting from 0. False after the last. */
bool cpu_image_format_at(unsigned number, struct cpu_image_format *format);

/* Describes the two fields of a cl_image_format. False unless it is supported. */
bool cpu_image_format_find(uint32_t channel_order, uint32_t channel_type,
                           struct cpu_image_format *format);

#endif
