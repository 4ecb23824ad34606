#include "runtime-loader/gpu/images.h"

#include "runtime-loader/gpu/query.h"

enum {
    MOST_FORMATS = 256
};

static cl_mem_flags access_in(cl_mem_flags flags)
{
    flags &= CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE;
    return flags ? flags : CL_MEM_READ_WRITE;
}

static bool fits(const struct gpu *gpu, const struct image *image)
{
    static const cl_device_info limits[][3] = {
        {CL_DEVICE_IMAGE2D_MAX_WIDTH},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}};
    const struct image_type *type = image->type;
    for (unsigned d = 0; d < type->dimensions + type->is_array; d++) {
        cl_device_info limit =
            d < type->dimensions ? limits[type->dimensions - 1][d] : CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
        if (type->name == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            limit = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
        if (image->extent[d] > driver_device_number(gpu->handle, limit))
            return false;
    }
    return true;
}

static bool has_format(const struct gpu_link *link, const struct image *image, cl_mem_flags flags)
{
    const struct cpu_image_format *wanted = &image->descriptor.format;
    cl_image_format formats[MOST_FORMATS];
    cl_uint count = 0;
    link->gpu->driver->clGetSupportedImageFormats(link->context, access_in(flags),
                                                  image->type->name, MOST_FORMATS, formats, &count);
    for (cl_uint i = 0; i < count && i < MOST_FORMATS; i++)
        if (formats[i].image_channel_order == wanted->channel_order &&
            formats[i].image_channel_data_type == wanted->channel_type)
            return true;
    return false;
}

cl_int gpu_image_check(cl_context context, cl_device_id device, const struct image *image,
                       cl_mem_flags flags)
{
    struct gpu_link *link;
    cl_int status = gpu_link_open(context, device, &link);
    if (status != CL_SUCCESS)
        return status;
    if (!fits(link->gpu, image))
        return CL_INVALID_IMAGE_SIZE;
    gpu_enter(link->gpu);
    bool is_there = has_format(link, image, flags);
    gpu_leave(link->gpu);
    return is_there ? CL_SUCCESS : CL_IMAGE_FORMAT_NOT_SUPPORTED;
}

cl_mem gpu_image_create(const struct gpu_link *link, cl_mem image, cl_mem source, cl_int *status)
{
    const struct image *own = &image->image;
    const struct image_type *type = own->type;
    bool has_pitch = source && type->dimensions == 2 && memory_is_buffer(image->associated);
    cl_image_desc shape = {.image_type = type->name,
                           .image_width = own->extent[0],
                           .image_height = type->dimensions > 1 ? own->extent[1] : 0,
                           .image_depth = type->dimensions > 2 ? own->extent[2] : 0,
                           .image_array_size =
                               type->is_array ? own->extent[type->dimensions == 1 ? 1 : 2] : 0,
                           .image_row_pitch = has_pitch ? own->row_pitch : 0,
                           .mem_object = source};
    cl_image_format format = {own->descriptor.format.channel_order,
                              own->descriptor.format.channel_type};
    return link->gpu->driver->clCreateImage(link->context, access_in(image->flags), &format, &shape,
                                            NULL, status);
}

cl_sampler gpu_sampler_for(struct gpu_link *link, uint64_t word)
{
    static const cl_addressing_mode modes[] = {
        [CPU_SAMPLER_ADDRESS_NONE] = CL_ADDRESS_NONE,
        [CPU_SAMPLER_CLAMP_TO_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
        [CPU_SAMPLER_CLAMP] = CL_ADDRESS_CLAMP,
        [CPU_SAMPLER_REPEAT] = CL_ADDRESS_REPEAT,
        [CPU_SAMPLER_MIRRORED_REPEAT] = CL_ADDRESS_MIRRORED_REPEAT};
    const uint64_t others = CPU_SAMPLER_NORMALISED | CPU_SAMPLER_NEAREST | CPU_SAMPLER_LINEAR;
    if (!link->samplers[word] && link->gpu->base.has_images)
        link->samplers[word] = link->gpu->driver->clCreateSampler(
            link->context, word & CPU_SAMPLER_NORMALISED, modes[word & ~others],
            word & CPU_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
    return link->samplers[word];
}
