#include "runtime-loader/gpu/transfer.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/cpu/transfer.h"
#include "runtime-loader/gpu/replicas.h"

/* One side of a copy as the driver sees it. */
struct side {
    cl_mem handle; /* or NULL */
    char *host;
    size_t offset;
    size_t origin[3];
    size_t row_pitch, slice_pitch;
    const struct image *image; /* NULL unless `handle` is one, and `origin` then counts pixels */
};

static struct side side_of(const struct place *place, const struct gpu_link *link)
{
    struct side side = {.row_pitch = place->row_pitch, .slice_pitch = place->slice_pitch};
    if (!place->buffer) {
        side.host = (char *)place->host + place->offset;
        return side;
    }
    side.handle = replicas_handle(memory_root(place->buffer), link);
    side.offset = place->buffer->origin + place->offset;
    side.origin[0] = side.offset % side.row_pitch;
    side.origin[1] = side.offset % side.slice_pitch / side.row_pitch;
    side.origin[2] = side.offset / side.slice_pitch;
    if (memory_is_image(memory_root(place->buffer))) {
        side.image = &place->buffer->image;
        side.origin[0] /= side.image->descriptor.format.pixel_size;
    }
    return side;
}

static cl_int enqueue_run(const struct gpu_link *link, cl_command_queue queue, struct side to,
                          struct side from, size_t size, cl_event *event)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    if (!to.handle)
        return driver->clEnqueueReadBuffer(queue, from.handle, CL_FALSE, from.offset, size, to.host,
                                           0, NULL, event);
    if (!from.handle)
        return driver->clEnqueueWriteBuffer(queue, to.handle, CL_FALSE, to.offset, size, from.host,
                                            0, NULL, event);
    return driver->clEnqueueCopyBuffer(queue, from.handle, to.handle, from.offset, to.offset, size,
                                       0, NULL, event);
}

static cl_int enqueue_rectangle(const struct gpu_link *link, cl_command_queue queue, struct side to,
                                struct side from, const size_t region[3], cl_event *event)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    if (!to.handle)
        return driver->clEnqueueReadBufferRect(
            queue, from.handle, CL_FALSE, from.origin, to.origin, region, from.row_pitch,
            from.slice_pitch, to.row_pitch, to.slice_pitch, to.host, 0, NULL, event);
    if (!from.handle)
        return driver->clEnqueueWriteBufferRect(
            queue, to.handle, CL_FALSE, to.origin, from.origin, region, to.row_pitch,
            to.slice_pitch, from.row_pitch, from.slice_pitch, from.host, 0, NULL, event);
    return driver->clEnqueueCopyBufferRect(queue, from.handle, to.handle, from.origin, to.origin,
                                           region, from.row_pitch, from.slice_pitch, to.row_pitch,
                                           to.slice_pitch, 0, NULL, event);
}

/* The layers of a 1D array are our rows, and to the driver its slices. */
static size_t slice_pitch_for(const struct image *image, struct side host)
{
    if (image_type_is_1d_array(image->type))
        return host.row_pitch;
    return image_type_has_slices(image->type) ? host.slice_pitch : 0;
}

static cl_int enqueue_pixels(const struct gpu_link *link, cl_command_queue queue, struct side to,
                             struct side from, const size_t bytes[3], cl_event *event)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    const struct image *image = to.image ? to.image : from.image;
    const size_t region[] = {bytes[0] / image->descriptor.format.pixel_size, bytes[1], bytes[2]};
    if (!to.handle)
        return driver->clEnqueueReadImage(queue, from.handle, CL_FALSE, from.origin, region,
                                          to.row_pitch, slice_pitch_for(image, to), to.host, 0,
                                          NULL, event);
    if (!from.handle)
        return driver->clEnqueueWriteImage(queue, to.handle, CL_FALSE, to.origin, region,
                                           from.row_pitch, slice_pitch_for(image, from), from.host,
                                           0, NULL, event);
    if (!to.image)
        return driver->clEnqueueCopyImageToBuffer(queue, from.handle, to.handle, from.origin,
                                                  region, to.offset, 0, NULL, event);
    if (!from.image)
        return driver->clEnqueueCopyBufferToImage(queue, from.handle, to.handle, from.offset,
                                                  to.origin, region, 0, NULL, event);
    return driver->clEnqueueCopyImage(queue, from.handle, to.handle, from.origin, to.origin, region,
                                      0, NULL, event);
}

static cl_int enqueue_copy(const struct gpu_link *link, cl_command_queue queue,
                           const struct copy *copy, cl_event *event)
{
    struct side to = side_of(&copy->to, link), from = side_of(&copy->from, link);
    if (to.image || from.image)
        return enqueue_pixels(link, queue, to, from, copy->region, event);
    if (copy->region[1] == 1 && copy->region[2] == 1)
        return enqueue_run(link, queue, to, from, copy->region[0], event);
    return enqueue_rectangle(link, queue, to, from, copy->region, event);
}

cl_int gpu_transfer_copy(const struct gpu_link *link, const struct copy *copy, cl_ulong *duration)
{
    cl_command_queue queue = gpu_link_copy_queue(link);
    cl_event event = NULL;
    cl_int status = enqueue_copy(link, queue, copy, &event);
    return gpu_link_await(link, queue, status, event, duration);
}

static cl_int fill_buffer(const struct gpu_link *link, const struct fill *fill, cl_ulong *duration)
{
    cl_command_queue queue = gpu_link_copy_queue(link);
    cl_event event = NULL;
    struct side to = side_of(&fill->to, link);
    cl_int status =
        link->gpu->driver->clEnqueueFillBuffer(queue, to.handle, fill->pattern, fill->pattern_size,
                                               to.offset, fill->size, 0, NULL, &event);
    return gpu_link_await(link, queue, status, event, duration);
}

cl_int gpu_transfer_run(struct command *command)
{
    if (command->on_host)
        return cpu_transfer_run(command);
    const struct gpu_link *link = gpu_link_of(command->queue);
    gpu_enter(link->gpu);
    cl_int status = command->kind == COMMAND_COPY
                        ? gpu_transfer_copy(link, command->details, &command->duration)
                        : fill_buffer(link, command->details, &command->duration);
    gpu_leave(link->gpu);
    return status;
}
