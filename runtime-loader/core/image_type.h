/* The types of image. */
#ifndef IOC_RUNTIME_CORE_IMAGE_TYPE_H
#define IOC_RUNTIME_CORE_IMAGE_TYPE_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>

struct image_type {
    cl_mem_object_type name;
    unsigned dimensions; /* without an array's layers */
    bool is_array;
    size_t max_size;           /* along each dimension */
    const char *in_kernel;     /* the type of an argument that takes it */
    const char *depth_variant; /* NULL if it cannot have CL_DEPTH */
};

/* NULL unless it is a type of image. */
const struct image_type *image_type_find(cl_mem_object_type name);

/* Whether `name` is one of OpenCL C's own names for an image type, and not a typedef's. */
bool image_type_is_built_in(const char *name);

static inline bool image_type_has_slices(const struct image_type *type)
{
    return type->is_array || type->dimensions == 3;
}

/* Its layers are its rows to the API, and its slices to a kernel. */
static inline bool image_type_is_1d_array(const struct image_type *type)
{
    return type->name == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

#endif
