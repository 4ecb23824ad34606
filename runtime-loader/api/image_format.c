#include "runtime-loader/api/image_format.h"

#include "container/cpu_image_formats.h"
#include "runtime-loader/api/memory.h"

/* Orders that we lack, each with one that the specification gives the same channel types. */
static const cl_channel_order lacking_orders[][2] = {
    {CL_Rx, CL_R}, {CL_RGx, CL_RG}, {CL_RGBx, CL_RGB}, {CL_sRGB, CL_sRGBA}, {CL_sRGBx, CL_sRGBA},
};

/* The order of a view, and of the image that it is made from. */
static const cl_channel_order views[][2] = {
    {CL_sRGBA, CL_RGBA}, {CL_RGBA, CL_sRGBA}, {CL_sBGRA, CL_BGRA},
    {CL_BGRA, CL_sBGRA}, {CL_DEPTH, CL_R},
};

static bool is_valid_but_lacking(const cl_image_format *given)
{
    struct cpu_image_format like;
    for (size_t i = 0; i < sizeof lacking_orders / sizeof lacking_orders[0]; i++) {
        if (given->image_channel_order == lacking_orders[i][0])
            return cpu_image_format_find(lacking_orders[i][1], given->image_channel_data_type,
                                         &like);
    }
    return given->image_channel_order == CL_RGBA &&
           given->image_channel_data_type == CL_UNORM_INT_101010_2;
}

static bool suits_type(const struct cpu_image_format *format, const struct image_type *type)
{
    return format->channel_order != CL_DEPTH || type->depth_variant;
}

cl_int image_format_resolve(const cl_image_format *given, const struct image_type *type,
                            struct cpu_image_format *format)
{
    if (!given)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (cpu_image_format_find(given->image_channel_order, given->image_channel_data_type, format))
        return suits_type(format, type) ? CL_SUCCESS : CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return is_valid_but_lacking(given) ? CL_IMAGE_FORMAT_NOT_SUPPORTED
                                       : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

bool image_format_can_view(const struct cpu_image_format *view,
                           const struct cpu_image_format *source)
{
    bool can = view->channel_order == source->channel_order;
    for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
        can |= view->channel_order == views[i][0] && source->channel_order == views[i][1];
    return can && view->channel_type == source->channel_type;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint num_entries, cl_image_format *formats,
                                  cl_uint *num_image_formats)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    const struct image_type *found = image_type_find(type);
    if (!memory_flags_are_valid(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE) || !found ||
        (formats && num_entries == 0))
        return CL_INVALID_VALUE;

    /* Writing sRGB is an extension of its own. */
    bool only_reads =
        (flags & (CL_MEM_READ_ONLY | CL_MEM_KERNEL_READ_AND_WRITE)) == CL_MEM_READ_ONLY;
    cl_uint count = 0;
    struct cpu_image_format format;
    for (unsigned i = 0; cpu_image_format_at(i, &format); i++) {
        struct image image = {found, .descriptor.format = format};
        if (!suits_type(&format, found) || (format.encoding == CPU_ENCODING_SRGB && !only_reads) ||
            memory_check_image(context, &image, flags) != CL_SUCCESS)
            continue;
        if (formats && count < num_entries)
            formats[count] = (cl_image_format){format.channel_order, format.channel_type};
        count++;
    }
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}
