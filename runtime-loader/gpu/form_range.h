/* The launch of a form that does the work of the application's launch. */
#ifndef IOC_RUNTIME_GPU_FORM_RANGE_H
#define IOC_RUNTIME_GPU_FORM_RANGE_H

#include "runtime-loader/core/device.h"

struct form_range {
    size_t global[3], local[3];
    cl_uint extents[3];
    bool suits; /* it is expected to be fast */
};

/* Returns false unless a form can stand in for the launch, in groups of at most `largest_group`. */
bool form_range_of(const struct container_form *form, const struct ndrange *range,
                   size_t largest_group, unsigned compute_units, struct form_range *result);

#endif
