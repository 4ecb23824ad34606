/* Creating images, and the queries about them. */
#include "runtime-loader/api/image_format.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/core/image_limits.h"
#include "runtime-loader/cpu/transfer.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
    /* The pixels of a column would share a few cache sets if a pitch were a multiple of this. */
    CRITICAL_PITCH = 1024
};

static cl_int resolve_extent(const cl_image_desc *desc, struct image *image)
{
    const struct image_type *type = image->type;
    const size_t given[3] = {desc->image_width, desc->image_height, desc->image_depth};
    for (unsigned i = 0; i < 3; i++) {
        bool is_layers = type->is_array && i == type->dimensions;
        size_t size = i < type->dimensions ? given[i] : 1;
        image->extent[i] = is_layers ? desc->image_array_size : size;
        if (image->extent[i] == 0 ||
            image->extent[i] > (is_layers ? IMAGE_MAX_ARRAY_SIZE : type->max_size))
            return CL_INVALID_IMAGE_SIZE;
    }
    return CL_SUCCESS;
}

/* The layout of the application's memory, or that which it would have by default. */
static bool resolve_pitches(const cl_image_desc *desc, struct image *image)
{
    size_t pixel_size = image->descriptor.format.pixel_size, packed = image->extent[0] * pixel_size;
    size_t row = desc->image_row_pitch ? desc->image_row_pitch : packed;
    if (row < packed || row % pixel_size != 0 || row / pixel_size > INT32_MAX)
        return false;
    bool is_1d_array = image_type_is_1d_array(image->type);
    size_t slice = is_1d_array ? row : row * image->extent[1];
    if (image_type_has_slices(image->type) && desc->image_slice_pitch) {
        if (desc->image_slice_pitch < slice || desc->image_slice_pitch % row != 0 ||
            desc->image_slice_pitch > SIZE_MAX / IMAGE_MAX_3D_SIZE)
            return false;
        slice = desc->image_slice_pitch;
    }
    image->stated_row_pitch = row;
    image->stated_slice_pitch = image_type_has_slices(image->type) ? slice : 0;
    image->row_pitch = is_1d_array ? slice : row;
    image->slice_pitch = is_1d_array ? slice * image->extent[1] : slice;
    return true;
}

/* The layout of memory of our own. Narrow images are small enough to be left packed. */
static void choose_pitches(struct image *image)
{
    size_t row = image->extent[0] * image->descriptor.format.pixel_size;
    if (row >= CRITICAL_PITCH && image->extent[1] > 1) {
        row += -row % CACHE_LINE;
        row += row % CRITICAL_PITCH == 0 ? CACHE_LINE : 0;
    }
    size_t slice = row * image->extent[1];
    image->row_pitch = row;
    image->slice_pitch = slice + (image->extent[2] > 1 && slice % CRITICAL_PITCH == 0 ? row : 0);
}

static size_t size_of(const struct image *image)
{
    return image->slice_pitch * image->extent[2];
}

/* A view of another image has that image's layout. */
static cl_int resolve_view(const cl_image_desc *desc, struct image *image)
{
    const struct image *source = &desc->mem_object->image;
    if (source->type != image->type ||
        memcmp(source->extent, image->extent, sizeof image->extent) != 0 ||
        (desc->image_row_pitch && desc->image_row_pitch != source->stated_row_pitch))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    struct cpu_image_format format = image->descriptor.format;
    if (!image_format_can_view(&format, &source->descriptor.format))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    *image = *source;
    image->descriptor.format = format;
    return CL_SUCCESS;
}

static cl_int resolve_derived(cl_context context, const cl_image_desc *desc, struct image *image)
{
    cl_mem source = desc->mem_object;
    bool is_2d = desc->image_type == CL_MEM_OBJECT_IMAGE2D;
    if (!(is_2d || desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) ||
        !object_is(source, OBJECT_BUFFER) || memory_is_pipe(source) || source->context != context)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (memory_is_image(source))
        return is_2d ? resolve_view(desc, image) : CL_INVALID_IMAGE_DESCRIPTOR;
    if (!resolve_pitches(desc, image))
        return is_2d ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : CL_INVALID_IMAGE_DESCRIPTOR;
    return size_of(image) <= source->size ? CL_SUCCESS : CL_INVALID_IMAGE_SIZE;
}

static cl_int resolve_image(cl_context context, const cl_image_format *format,
                            const cl_image_desc *desc, const void *host, struct image *image)
{
    image->type = desc ? image_type_find(desc->image_type) : NULL;
    if (!image->type || desc->num_mip_levels || desc->num_samples)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    cl_int status = image_format_resolve(format, image->type, &image->descriptor.format);
    if (status == CL_SUCCESS)
        status = resolve_extent(desc, image);
    if (status != CL_SUCCESS)
        return status;
    if (desc->mem_object || desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return resolve_derived(context, desc, image);
    if (!host && (desc->image_row_pitch || desc->image_slice_pitch))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    return resolve_pitches(desc, image) ? CL_SUCCESS : CL_INVALID_IMAGE_DESCRIPTOR;
}

static void describe_for_kernels(struct image *image, void *pixels)
{
    struct cpu_image *descriptor = &image->descriptor;
    size_t pixel_size = descriptor->format.pixel_size;
    bool is_1d_array = image_type_is_1d_array(image->type);
    descriptor->pixels = pixels;
    descriptor->width = (int32_t)image->extent[0];
    descriptor->height = is_1d_array ? 1 : (int32_t)image->extent[1];
    descriptor->depth = (int32_t)image->extent[is_1d_array ? 1 : 2];
    descriptor->row_pitch = is_1d_array ? image->extent[0] : image->row_pitch / pixel_size;
    descriptor->slice_pitch = (is_1d_array ? image->row_pitch : image->slice_pitch) / pixel_size;
}

static cl_ulong largest_size(cl_context context)
{
    cl_ulong largest = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i]->max_buffer_size > largest)
            largest = context->devices[i]->max_buffer_size;
    return largest;
}

/* `stated` has the layout of the memory at `host`, which may be NULL. */
static cl_int allocate(cl_mem memory, const struct image *stated, void *host)
{
    const struct image *image = &memory->image;
    const size_t *extent = image->extent;
    struct copy copy = {{memory, NULL, 0, image->row_pitch, image->slice_pitch},
                        {NULL, host, 0, stated->row_pitch, stated->slice_pitch},
                        {extent[0] * image->descriptor.format.pixel_size, extent[1], extent[2]}};
    if (copy.region[0] * extent[1] * extent[2] > largest_size(memory->context))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_int status = memory_allocate(memory);
    if (status == CL_SUCCESS && host)
        cpu_copy_now(&copy);
    return status;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const struct image *stated,
                           cl_mem source, void *host, cl_int *errcode)
{
    struct image image = *stated;
    bool has_own_memory = !source && !(flags & CL_MEM_USE_HOST_PTR);
    if (has_own_memory)
        choose_pitches(&image);
    cl_mem memory = memory_create(context, image.type->name, flags, size_of(&image));
    if (!memory)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    memory->image = image;

    cl_int status = CL_SUCCESS;
    if (has_own_memory)
        status = allocate(memory, stated, host);
    else if (source)
        memory_derive(memory, source, 0);
    else
        memory->data = host;
    describe_for_kernels(&memory->image, memory->data);
    return memory_result(memory, status, errcode);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode)
{
    struct image image = {0};
    cl_int status = memory_check_creation(context, properties, flags);
    if (status == CL_SUCCESS && !memory_has_images(context))
        status = CL_INVALID_OPERATION;
    if (status == CL_SUCCESS)
        status = resolve_image(context, image_format, image_desc, host_ptr, &image);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_mem source = image_desc->mem_object;
    status = memory_check_host_pointer(flags, host_ptr);
    if (source && !memory_inherit_flags(source, &flags))
        status = CL_INVALID_VALUE;
    if (status == CL_SUCCESS && source && image.type->dimensions == 2 && !memory_cpu_of(context))
        status = CL_INVALID_OPERATION;
    if (status == CL_SUCCESS)
        status = memory_check_image(context, &image, flags);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_mem memory = create_image(context, flags, &image, source, host_ptr, errcode);
    if (memory)
        memory->has_properties = properties;
    return memory;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode)
{
    return clCreateImageWithProperties(context, NULL, flags, image_format, image_desc, host_ptr,
                                       errcode);
}

/* The calls of OpenCL 1.1 have no descriptor, and another name for a fault in it. */
static cl_mem create_as_in_1_1(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, cl_image_desc desc, void *host,
                               cl_int *errcode)
{
    cl_int status;
    cl_mem image = clCreateImage(context, flags, format, &desc, host, &status);
    return api_result(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status,
                      errcode);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode)
{
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = image_width,
                          .image_height = image_height,
                          .image_row_pitch = image_row_pitch};
    return create_as_in_1_1(context, flags, image_format, desc, host_ptr, errcode);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode)
{
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                          .image_width = image_width,
                          .image_height = image_height,
                          .image_depth = image_depth > 1 ? image_depth : 0, /* 1 is too few here */
                          .image_row_pitch = image_row_pitch,
                          .image_slice_pitch = image_slice_pitch};
    return create_as_in_1_1(context, flags, image_format, desc, host_ptr, errcode);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret)
{
    if (!memory_is_image(image))
        return CL_INVALID_MEM_OBJECT;
    const struct image *self = &image->image;
    const struct cpu_image_format *format = &self->descriptor.format;
    unsigned dimensions = self->type->dimensions;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_IMAGE_FORMAT:
        return answer_bytes(query, &(cl_image_format){format->channel_order, format->channel_type},
                            sizeof(cl_image_format));
    case CL_IMAGE_ELEMENT_SIZE:
        return answer_size(query, format->pixel_size);
    case CL_IMAGE_ROW_PITCH:
        return answer_size(query, self->stated_row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return answer_size(query, self->stated_slice_pitch);
    case CL_IMAGE_WIDTH:
        return answer_size(query, self->extent[0]);
    case CL_IMAGE_HEIGHT:
        return answer_size(query, dimensions > 1 ? self->extent[1] : 0);
    case CL_IMAGE_DEPTH:
        return answer_size(query, dimensions > 2 ? self->extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return answer_size(query, self->type->is_array ? self->extent[dimensions] : 0);
    case CL_IMAGE_BUFFER:
        return answer_pointer(query,
                              memory_is_buffer(image->associated) ? image->associated : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return answer_uint(query, 0);
    default:
        return CL_INVALID_VALUE;
    }
}
