/* Commands on buffers. Every read, write and copy is checked and run as a rectangular copy. */
#include "runtime-loader/api/buffer.h"
#include "runtime-loader/sched/schedule.h"

#include <string.h>

enum {
    NO_HOST_READ = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NO_HOST_WRITE = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS
};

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

static cl_int check_buffer(const struct request *request, cl_mem buffer)
{
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    return buffer->context == request->queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

static cl_int check_request(const struct request *request, cl_mem buffer)
{
    cl_int status = request_check(request);
    return status == CL_SUCCESS ? check_buffer(request, buffer) : status;
}

static bool is_inside(cl_mem buffer, size_t offset, size_t size)
{
    return offset <= buffer->size && size <= buffer->size - offset;
}

/* Finds the offset of byte x of row y of slice z. Returns false on overflow. */
static bool locate(const struct place *place, size_t x, size_t y, size_t z, size_t *offset)
{
    return !__builtin_mul_overflow(y, place->row_pitch, &y) &&
           !__builtin_mul_overflow(z, place->slice_pitch, &z) &&
           !__builtin_add_overflow(x, y, offset) && !__builtin_add_overflow(*offset, z, offset);
}

/* Fills in the default pitches and checks the bounds. */
static bool resolve_side(struct side side, const size_t region[3], struct place *place)
{
    if (!side.origin || (side.is_host && !side.host))
        return false;
    size_t row_pitch = side.row_pitch ? side.row_pitch : region[0], rows, extent;
    if (row_pitch < region[0] || __builtin_mul_overflow(row_pitch, region[1], &rows))
        return false;
    size_t slice_pitch = side.slice_pitch ? side.slice_pitch : rows;
    if (slice_pitch < rows || slice_pitch % row_pitch != 0)
        return false;

    *place = (struct place){side.buffer, (void *)side.host, 0, row_pitch, slice_pitch};
    return locate(place, side.origin[0], side.origin[1], side.origin[2], &place->offset) &&
           locate(place, region[0], region[1] - 1, region[2] - 1, &extent) &&
           (side.is_host || is_inside(side.buffer, place->offset, extent));
}

static size_t row_start(const struct place *place, const size_t region[3], size_t row)
{
    return place->buffer->origin + place->offset + row % region[1] * place->row_pitch +
           row / region[1] * place->slice_pitch;
}

/* Both sides' rows are in rising order, so one merging pass finds any two that meet. */
static bool overlaps(const struct copy *copy)
{
    if (buffer_root(copy->to.buffer) != buffer_root(copy->from.buffer))
        return false;
    size_t rows = copy->region[1] * copy->region[2];
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        size_t to = row_start(&copy->to, copy->region, i);
        size_t from = row_start(&copy->from, copy->region, j);
        if (to + copy->region[0] <= from)
            i++;
        else if (from + copy->region[0] <= to)
            j++;
        else
            return true;
    }
    return false;
}

static cl_int resolve_copy(struct side to, struct side from, const size_t *region,
                           struct copy *copy)
{
    if (!region || !region[0] || !region[1] || !region[2] || !resolve_side(to, region, &copy->to) ||
        !resolve_side(from, region, &copy->from))
        return CL_INVALID_VALUE;
    memcpy(copy->region, region, sizeof copy->region);

    if (to.is_host)
        return from.buffer->flags & NO_HOST_READ ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (from.is_host)
        return to.buffer->flags & NO_HOST_WRITE ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (to.buffer == from.buffer && copy->to.row_pitch != copy->from.row_pitch &&
        copy->to.slice_pitch != copy->from.slice_pitch)
        return CL_INVALID_VALUE;
    return overlaps(copy) ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
}

static void use_buffer(cl_event event, struct use use)
{
    event_hold(event, use.buffer);
    event_note_use(event, use);
}

/* From the first byte to the last, with the gaps between rows, which a write must keep. */
static struct use use_of(const struct place *place, const size_t region[3], enum access access)
{
    size_t size =
        region[0] + (region[1] - 1) * place->row_pitch + (region[2] - 1) * place->slice_pitch;
    if (access == ACCESS_OVERWRITE && size != region[0] * region[1] * region[2])
        access = ACCESS_MODIFY;
    return (struct use){place->buffer, place->offset, size, access};
}

static cl_int enqueue_copy(struct request request, struct side to, struct side from,
                           const size_t *region)
{
    struct copy copy;
    cl_int status = check_request(&request, from.is_host ? to.buffer : from.buffer);
    if (status == CL_SUCCESS && !to.is_host)
        status = check_buffer(&request, to.buffer);
    if (status == CL_SUCCESS)
        status = resolve_copy(to, from, region, &copy);
    if (status != CL_SUCCESS)
        return status;

    cl_event event = event_create(&request, COMMAND_COPY, sizeof copy, 2);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(event->command.details, &copy, sizeof copy);
    if (!from.is_host)
        use_buffer(event, use_of(&copy.from, copy.region, ACCESS_READ));
    if (!to.is_host)
        use_buffer(event, use_of(&copy.to, copy.region, ACCESS_OVERWRITE));
    return schedule_submit(&request, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, cl_uint num_events, const cl_event *wait_list,
                           cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_READ_BUFFER, blocking, num_events, wait_list, event),
        host_side(ptr, zero_origin, 0, 0), buffer_side(buffer, (size_t[]){offset, 0, 0}, 0, 0),
        (size_t[]){size, 1, 1});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events,
                            const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_WRITE_BUFFER, blocking, num_events, wait_list, event),
        buffer_side(buffer, (size_t[]){offset, 0, 0}, 0, 0), host_side(ptr, zero_origin, 0, 0),
        (size_t[]){size, 1, 1});
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset,
                           size_t dst_offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        request_of(queue, CL_COMMAND_COPY_BUFFER, false, num_events, wait_list, event),
        buffer_side(dst, (size_t[]){dst_offset, 0, 0}, 0, 0),
        buffer_side(src, (size_t[]){src_offset, 0, 0}, 0, 0), (size_t[]){size, 1, 1});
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
    cl_int status = check_request(&request, buffer);
    if (status != CL_SUCCESS)
        return status;
    struct fill fill = {buffer, offset, size, pattern_size, {0}};
    if (!pattern || pattern_size == 0 || sizeof fill.pattern % pattern_size != 0 ||
        offset % pattern_size != 0 || size % pattern_size != 0 || !is_inside(buffer, offset, size))
        return CL_INVALID_VALUE;
    memcpy(fill.pattern, pattern, pattern_size);

    cl_event command = event_create(&request, COMMAND_FILL, sizeof fill, 1);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(command->command.details, &fill, sizeof fill);
    use_buffer(command, (struct use){buffer, offset, size, ACCESS_OVERWRITE});
    return schedule_submit(&request, command);
}

/* Every buffer has host memory, so a mapping is that memory, brought up to date. */
static cl_int enqueue_on_host(const struct request *request, struct use use)
{
    cl_event event = event_create(request, COMMAND_ORDER_ONLY, 0, 1);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    event->command.on_host = true;
    use_buffer(event, use);
    return schedule_submit(request, event);
}

static enum access access_of_map(cl_map_flags flags)
{
    if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
        return ACCESS_OVERWRITE;
    return flags == CL_MAP_READ ? ACCESS_READ : ACCESS_MODIFY;
}

static cl_int check_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    bool keeps_contents = !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE));
    if ((!keeps_contents && flags != CL_MAP_WRITE_INVALIDATE_REGION) || size == 0 ||
        !is_inside(buffer, offset, size))
        return CL_INVALID_VALUE;
    cl_mem_flags forbidding = (flags & CL_MAP_READ ? NO_HOST_READ : 0) |
                              (flags & ~(cl_map_flags)CL_MAP_READ ? NO_HOST_WRITE : 0);
    return buffer->flags & forbidding ? CL_INVALID_OPERATION : CL_SUCCESS;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode)
{
    struct request request =
        request_of(queue, CL_COMMAND_MAP_BUFFER, blocking, num_events, wait_list, event);
    cl_int status = check_request(&request, buffer);
    if (status == CL_SUCCESS)
        status = check_map(buffer, flags, offset, size);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    void *pointer = buffer->data + offset;
    struct use use = {buffer, offset, size, access_of_map(flags)};
    if (!buffer_add_mapping(&use))
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    status = enqueue_on_host(&request, use);
    if (status != CL_SUCCESS)
        buffer_remove_mapping(buffer, pointer, &use);
    return api_result(pointer, status, errcode);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_UNMAP_MEM_OBJECT, false, num_events, wait_list, event);
    cl_int status = check_request(&request, memobj);
    if (status != CL_SUCCESS)
        return status;
    struct use use;
    if (!buffer_remove_mapping(memobj, mapped_ptr, &use))
        return CL_INVALID_VALUE;
    /* A GPU may have taken a copy of these bytes before the application wrote them. */
    if (use.access == ACCESS_READ)
        use.size = 0;
    use.access = ACCESS_OVERWRITE;
    return enqueue_on_host(&request, use);
}

static cl_int enqueue_migration(const struct request *request, const cl_mem *buffers, cl_uint count,
                                cl_mem_migration_flags flags)
{
    cl_event event = event_create(request, COMMAND_ORDER_ONLY, 0, count);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    event->command.on_host = flags & CL_MIGRATE_MEM_OBJECT_HOST;
    enum access access =
        flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? ACCESS_OVERWRITE : ACCESS_READ;
    for (cl_uint i = 0; i < count; i++)
        use_buffer(event, (struct use){buffers[i], 0, buffers[i]->size, access});
    return schedule_submit(request, event);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, false, num_events, wait_list, event);
    cl_int status = request_check(&request);
    if (status != CL_SUCCESS)
        return status;
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (num_mem_objects == 0 || !mem_objects || (flags & ~known))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_mem_objects && status == CL_SUCCESS; i++)
        status = check_buffer(&request, mem_objects[i]);
    return status == CL_SUCCESS ? enqueue_migration(&request, mem_objects, num_mem_objects, flags)
                                : status;
}
