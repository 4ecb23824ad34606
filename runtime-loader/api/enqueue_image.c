/* Commands on images. Each runs as a command on a rectangle of bytes. */
#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/pixel.h"
#include "runtime-loader/api/transfer.h"

static const size_t zero_origin[3];

/* A dimension that the image lacks has extent 1, which gives the rules for its origin and size. */
static cl_int resolve_image(const struct request *request, cl_mem memory, const size_t *origin,
                            const size_t *size, struct region *region)
{
    cl_int status = transfer_check_image(request, memory);
    if (status != CL_SUCCESS)
        return status;
    const struct image *image = &memory->image;
    for (int i = 0; i < 3; i++) {
        if (!origin || !size || origin[i] > image->extent[i] ||
            size[i] > image->extent[i] - origin[i])
            return CL_INVALID_VALUE;
    }
    size_t pixel_size = image->descriptor.format.pixel_size;
    *region = (struct region){{memory, NULL, 0, image->row_pitch, image->slice_pitch},
                              {size[0] * pixel_size, size[1], size[2]}};
    return region_resolve(region, (size_t[]){origin[0] * pixel_size, origin[1], origin[2]})
               ? CL_SUCCESS
               : CL_INVALID_VALUE;
}

static cl_int resolve_host(cl_mem image, struct place host, struct region *region)
{
    const struct image_type *type = image->image.type;
    if (!host.host || (host.slice_pitch && !image_type_has_slices(type)))
        return CL_INVALID_VALUE;
    if (image_type_is_1d_array(type) && host.slice_pitch) {
        if (host.slice_pitch < host.row_pitch)
            return CL_INVALID_VALUE;
        host = (struct place){.host = host.host, .row_pitch = host.slice_pitch};
    }
    region->place = host;
    return region_resolve(region, zero_origin) ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int resolve_buffer(const struct request *request, cl_mem image, struct place buffer,
                             struct region *region)
{
    cl_int status = transfer_check_buffer(request, buffer.buffer);
    if (status != CL_SUCCESS)
        return status;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->associated == buffer.buffer)
        return CL_INVALID_MEM_OBJECT;
    region->place = buffer;
    return region_resolve(region, (size_t[]){buffer.offset, 0, 0}) ? CL_SUCCESS : CL_INVALID_VALUE;
}

/* Copies between an image and host memory or a buffer. The request's type tells which way. */
static cl_int enqueue_linear(struct request request, cl_mem image, const size_t *origin,
                             const size_t *size, struct place other)
{
    struct region pixels;
    cl_int status = resolve_image(&request, image, origin, size, &pixels);
    if (status != CL_SUCCESS)
        return status;
    struct region linear = pixels;
    if (request.type == CL_COMMAND_READ_IMAGE || request.type == CL_COMMAND_WRITE_IMAGE)
        status = resolve_host(image, other, &linear);
    else
        status = resolve_buffer(&request, image, other, &linear);
    if (status != CL_SUCCESS)
        return status;
    if (request.type == CL_COMMAND_READ_IMAGE || request.type == CL_COMMAND_COPY_IMAGE_TO_BUFFER)
        return transfer_copy(&request, &linear, &pixels);
    return transfer_copy(&request, &pixels, &linear);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    return enqueue_linear(
        request_of(queue, CL_COMMAND_READ_IMAGE, blocking_read, num_events, wait_list, event),
        image, origin, region, (struct place){NULL, ptr, 0, row_pitch, slice_pitch});
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return enqueue_linear(
        request_of(queue, CL_COMMAND_WRITE_IMAGE, blocking_write, num_events, wait_list, event),
        image, origin, region,
        (struct place){NULL, (void *)ptr, 0, input_row_pitch, input_slice_pitch});
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return enqueue_linear(
        request_of(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, false, num_events, wait_list, event),
        src_image, src_origin, region, (struct place){.buffer = dst_buffer, .offset = dst_offset});
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return enqueue_linear(
        request_of(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, false, num_events, wait_list, event),
        dst_image, dst_origin, region, (struct place){.buffer = src_buffer, .offset = src_offset});
}

static bool have_same_format(cl_mem a, cl_mem b)
{
    const struct cpu_image_format *one = &a->image.descriptor.format;
    const struct cpu_image_format *other = &b->image.descriptor.format;
    return one->channel_order == other->channel_order && one->channel_type == other->channel_type;
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_COPY_IMAGE, false, num_events, wait_list, event);
    struct region to, from;
    cl_int status = resolve_image(&request, src_image, src_origin, region, &from);
    if (status == CL_SUCCESS)
        status = resolve_image(&request, dst_image, dst_origin, region, &to);
    if (status != CL_SUCCESS)
        return status;
    return have_same_format(src_image, dst_image) ? transfer_copy(&request, &to, &from)
                                                  : CL_IMAGE_FORMAT_MISMATCH;
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_FILL_IMAGE, false, num_events, wait_list, event);
    struct region to;
    cl_int status = resolve_image(&request, image, origin, region, &to);
    if (status != CL_SUCCESS)
        return status;
    if (!fill_color)
        return CL_INVALID_VALUE;
    const struct cpu_image_format *format = &image->image.descriptor.format;
    struct pixel pixel = pixel_pack(format, fill_color);
    return transfer_fill(&request, &to, &pixel, format->pixel_size);
}

static size_t mapped_slice_pitch(const struct image *image)
{
    if (image_type_is_1d_array(image->type))
        return image->row_pitch;
    return image_type_has_slices(image->type) ? image->slice_pitch : 0;
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint num_events,
                        const cl_event *wait_list, cl_event *event, cl_int *errcode)
{
    struct request request =
        request_of(queue, CL_COMMAND_MAP_IMAGE, blocking_map, num_events, wait_list, event);
    struct region mapped;
    cl_int status = resolve_image(&request, image, origin, region, &mapped);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    size_t slice_pitch = mapped_slice_pitch(&image->image);
    if (!image_row_pitch || (slice_pitch && !image_slice_pitch))
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    *image_row_pitch = image->image.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = slice_pitch;
    return transfer_map(&request, &mapped, map_flags, errcode);
}
