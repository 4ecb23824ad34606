/* Commands on buffers. Every read, write and copy is checked and run as a rectangular copy. */
#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/transfer.h"

/* One side of a copy as the application gave it. */
struct side {
    bool is_host;
    cl_mem buffer;
    const void *host;
    const size_t *origin;
    size_t row_pitch;
    size_t slice_pitch;
};

static const size_t zero_origin[3];

static struct side buffer_side(cl_mem buffer, const size_t *origin, size_t row_pitch,
                               size_t slice_pitch)
{
    return (struct side){false, buffer, NULL, origin, row_pitch, slice_pitch};
}

static struct side host_side(const void *host, const size_t *origin, size_t row_pitch,
                             size_t slice_pitch)
{
    return (struct side){true, NULL, host, origin, row_pitch, slice_pitch};
}

static bool resolve_side(struct side side, const size_t *size, struct region *region)
{
    if (!size || !side.origin || (side.is_host && !side.host))
        return false;
    *region = (struct region){{side.buffer, (void *)side.host, 0, side.row_pitch, side.slice_pitch},
                              {size[0], size[1], size[2]}};
    return region_resolve(region, side.origin) &&
           region->place.slice_pitch % region->place.row_pitch == 0;
}

static cl_int check_buffers(const struct request *request, struct side to, struct side from)
{
    cl_int status = from.is_host ? CL_SUCCESS : transfer_check_buffer(request, from.buffer);
    return status != CL_SUCCESS || to.is_host ? status : transfer_check_buffer(request, to.buffer);
}

static cl_int enqueue_copy(struct request request, struct side to, struct side from,
                           const size_t *size)
{
    cl_int status = check_buffers(&request, to, from);
    if (status != CL_SUCCESS)
        return status;

    struct region target, source;
    if (!resolve_side(to, size, &target) || !resolve_side(from, size, &source))
        return CL_INVALID_VALUE;
    if (to.buffer == from.buffer && target.place.row_pitch != source.place.row_pitch &&
        target.place.slice_pitch != source.place.slice_pitch)
        return CL_INVALID_VALUE;
    return transfer_copy(&request, &target, &source);
}

static bool starts_inside(struct side side)
{
    return side.is_host ? side.host != NULL : memory_contains(side.buffer, side.origin[0], 0);
}

/* Unlike a rectangle, a run of bytes may be empty. */
static cl_int enqueue_run(struct request request, struct side to, struct side from, size_t size)
{
    if (size > 0)
        return enqueue_copy(request, to, from, (size_t[]){size, 1, 1});
    cl_int status = check_buffers(&request, to, from);
    if (status != CL_SUCCESS)
        return status;
    return starts_inside(to) && starts_inside(from) ? transfer_nothing(&request) : CL_INVALID_VALUE;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, cl_uint num_events, const cl_event *wait_list,
                           cl_event *event)
{
    return enqueue_run(
        request_of(queue, CL_COMMAND_READ_BUFFER, blocking, num_events, wait_list, event),
        host_side(ptr, zero_origin, 0, 0), buffer_side(buffer, (size_t[]){offset, 0, 0}, 0, 0),
        size);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events,
                            const cl_event *wait_list, cl_event *event)
{
    return enqueue_run(
        request_of(queue, CL_COMMAND_WRITE_BUFFER, blocking, num_events, wait_list, event),
        buffer_side(buffer, (size_t[]){offset, 0, 0}, 0, 0), host_side(ptr, zero_origin, 0, 0),
        size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset,
                           size_t dst_offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return enqueue_run(
        request_of(queue, CL_COMMAND_COPY_BUFFER, false, num_events, wait_list, event),
        buffer_side(dst, (size_t[]){dst_offset, 0, 0}, 0, 0),
        buffer_side(src, (size_t[]){src_offset, 0, 0}, 0, 0), size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_READ_BUFFER_RECT, blocking, num_events, wait_list, event),
        host_side(ptr, host_origin, host_row_pitch, host_slice_pitch),
        buffer_side(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *buffer_origin, const size_t *host_origin,
                                const size_t *region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events,
                                const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking, num_events, wait_list, event),
        buffer_side(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
        host_side(ptr, host_origin, host_row_pitch, host_slice_pitch), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src, cl_mem dst,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_COPY_BUFFER_RECT, false, num_events, wait_list, event),
        buffer_side(dst, dst_origin, dst_row_pitch, dst_slice_pitch),
        buffer_side(src, src_origin, src_row_pitch, src_slice_pitch), region);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_FILL_BUFFER, false, num_events, wait_list, event);
    cl_int status = transfer_check_buffer(&request, buffer);
    if (status != CL_SUCCESS)
        return status;
    if (!transfer_pattern_is_valid(pattern, pattern_size, offset, size) ||
        !memory_contains(buffer, offset, size))
        return CL_INVALID_VALUE;
    struct region region = region_of_run(buffer, offset, size);
    return size ? transfer_fill(&request, &region, pattern, pattern_size)
                : transfer_nothing(&request);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode)
{
    struct request request =
        request_of(queue, CL_COMMAND_MAP_BUFFER, blocking, num_events, wait_list, event);
    cl_int status = transfer_check_buffer(&request, buffer);
    if (status == CL_SUCCESS && (size == 0 || !memory_contains(buffer, offset, size)))
        status = CL_INVALID_VALUE;
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    struct region region = region_of_run(buffer, offset, size);
    return transfer_map(&request, &region, flags, errcode);
}
