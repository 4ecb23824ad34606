#include "runtime-loader/core/image_type.h"

#include "runtime-loader/core/image_limits.h"

#include <string.h>

static const struct image_type types[] = {
    {CL_MEM_OBJECT_IMAGE1D, 1, false, IMAGE_MAX_2D_SIZE, "image1d_t", NULL},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false, IMAGE_MAX_BUFFER_SIZE, "image1d_buffer_t", NULL},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, true, IMAGE_MAX_2D_SIZE, "image1d_array_t", NULL},
    {CL_MEM_OBJECT_IMAGE2D, 2, false, IMAGE_MAX_2D_SIZE, "image2d_t", "image2d_depth_t"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true, IMAGE_MAX_2D_SIZE, "image2d_array_t",
     "image2d_array_depth_t"},
    {CL_MEM_OBJECT_IMAGE3D, 3, false, IMAGE_MAX_3D_SIZE, "image3d_t", NULL},
    {0},
};

const struct image_type *image_type_find(cl_mem_object_type name)
{
    for (const struct image_type *type = types; type->name; type++) {
        if (type->name == name)
            return type;
    }
    return NULL;
}

bool image_type_is_built_in(const char *name)
{
    for (const struct image_type *type = types; type->name; type++) {
        if (strcmp(name, type->in_kernel) == 0 ||
            (type->depth_variant && strcmp(name, type->depth_variant) == 0))
            return true;
    }
    return false;
}
