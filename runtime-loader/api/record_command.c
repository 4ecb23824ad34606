/* The clCommand* functions. Each is the clEnqueue* function of its name, on a queue that hands the
 * command back. */
#include "runtime-loader/api/command_buffer.h"
#include "runtime-loader/api/event.h"

/* Every function starts and ends with these parameters. */
#define WHERE cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties
#define WHEN                                                                                       \
    cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point, void *handle

/* Its body, given the arguments that lie between those. */
#define RECORD(enqueue, ...)                                                                       \
    cl_event command;                                                                              \
    cl_int status = check_place(buffer, queue, properties, handle);                                \
    if (status == CL_SUCCESS)                                                                      \
        status = enqueue(buffer->recorder, __VA_ARGS__, 0, NULL, &command);                        \
    return status == CL_SUCCESS ? keep(buffer, command, wait_count, wait_list, point) : status

static cl_int check_place(WHERE, const void *handle)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (queue)
        return CL_INVALID_COMMAND_QUEUE;
    if (buffer->is_final)
        return CL_INVALID_OPERATION;
    return handle || (properties && properties[0]) ? CL_INVALID_VALUE : CL_SUCCESS;
}

/* Needs the context's lock. */
static cl_int append(cl_command_buffer_khr buffer, cl_event command, cl_uint wait_count,
                     const cl_sync_point_khr *wait_list)
{
    if (buffer->is_final)
        return CL_INVALID_OPERATION;
    if (!wait_list != !wait_count)
        return CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;
    for (cl_uint i = 0; i < wait_count; i++) {
        if (wait_list[i] == 0 || wait_list[i] > command_buffer_count(buffer))
            return CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;
    }
    bytes_append(&buffer->commands, (const void *)&command, sizeof(cl_event));
    bool failed = buffer->commands.failed;
    buffer->commands.failed = false; /* the call may be tried again */
    return failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static cl_int keep(cl_command_buffer_khr buffer, cl_event command, cl_uint wait_count,
                   const cl_sync_point_khr *wait_list, cl_sync_point_khr *point)
{
    pthread_mutex_lock(&command->context->lock);
    cl_int status = append(buffer, command, wait_count, wait_list);
    if (status == CL_SUCCESS && point)
        *point = (cl_sync_point_khr)command_buffer_count(buffer);
    pthread_mutex_unlock(&command->context->lock);
    if (status != CL_SUCCESS)
        event_discard(command);
    return status;
}

static cl_int record_barrier(WHERE, WHEN)
{
    cl_event command;
    cl_int status = check_place(buffer, queue, properties, handle);
    if (status == CL_SUCCESS)
        status = clEnqueueBarrierWithWaitList(buffer->recorder, 0, NULL, &command);
    return status == CL_SUCCESS ? keep(buffer, command, wait_count, wait_list, point) : status;
}

static cl_int record_copy_buffer(WHERE, cl_mem from, cl_mem to, size_t from_offset,
                                 size_t to_offset, size_t size, WHEN)
{
    RECORD(clEnqueueCopyBuffer, from, to, from_offset, to_offset, size);
}

static cl_int record_copy_rectangle(WHERE, cl_mem from, cl_mem to, const size_t *from_origin,
                                    const size_t *to_origin, const size_t *region,
                                    size_t from_row_pitch, size_t from_slice_pitch,
                                    size_t to_row_pitch, size_t to_slice_pitch, WHEN)
{
    RECORD(clEnqueueCopyBufferRect, from, to, from_origin, to_origin, region, from_row_pitch,
           from_slice_pitch, to_row_pitch, to_slice_pitch);
}

static cl_int record_copy_to_image(WHERE, cl_mem from, cl_mem to, size_t offset,
                                   const size_t *origin, const size_t *region, WHEN)
{
    RECORD(clEnqueueCopyBufferToImage, from, to, offset, origin, region);
}

static cl_int record_copy_image(WHERE, cl_mem from, cl_mem to, const size_t *from_origin,
                                const size_t *to_origin, const size_t *region, WHEN)
{
    RECORD(clEnqueueCopyImage, from, to, from_origin, to_origin, region);
}

static cl_int record_copy_from_image(WHERE, cl_mem from, cl_mem to, const size_t *origin,
                                     const size_t *region, size_t offset, WHEN)
{
    RECORD(clEnqueueCopyImageToBuffer, from, to, origin, region, offset);
}

static cl_int record_fill_buffer(WHERE, cl_mem to, const void *pattern, size_t pattern_size,
                                 size_t offset, size_t size, WHEN)
{
    RECORD(clEnqueueFillBuffer, to, pattern, pattern_size, offset, size);
}

static cl_int record_fill_image(WHERE, cl_mem to, const void *colour, const size_t *origin,
                                const size_t *region, WHEN)
{
    RECORD(clEnqueueFillImage, to, colour, origin, region);
}

static cl_int record_launch(WHERE, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                            const size_t *global, const size_t *local, WHEN)
{
    RECORD(clEnqueueNDRangeKernel, kernel, dimensions, offset, global, local);
}

static cl_int record_copy_svm(WHERE, void *to, const void *from, size_t size, WHEN)
{
    RECORD(clEnqueueSVMMemcpy, CL_FALSE, to, from, size);
}

static cl_int record_fill_svm(WHERE, void *to, const void *pattern, size_t pattern_size,
                              size_t size, WHEN)
{
    RECORD(clEnqueueSVMMemFill, to, pattern, pattern_size, size);
}

const struct extension_function command_buffer_recorders[] = {
    {"clCommandBarrierWithWaitListKHR", (void *)record_barrier},
    {"clCommandCopyBufferKHR", (void *)record_copy_buffer},
    {"clCommandCopyBufferRectKHR", (void *)record_copy_rectangle},
    {"clCommandCopyBufferToImageKHR", (void *)record_copy_to_image},
    {"clCommandCopyImageKHR", (void *)record_copy_image},
    {"clCommandCopyImageToBufferKHR", (void *)record_copy_from_image},
    {"clCommandFillBufferKHR", (void *)record_fill_buffer},
    {"clCommandFillImageKHR", (void *)record_fill_image},
    {"clCommandNDRangeKernelKHR", (void *)record_launch},
    {"clCommandSVMMemcpyKHR", (void *)record_copy_svm},
    {"clCommandSVMMemFillKHR", (void *)record_fill_svm},
    {0},
};
