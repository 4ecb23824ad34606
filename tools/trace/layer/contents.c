/* Records the buffers and images that a command touched, as they are just after it, and
 * the host data that any is created from.
 *
 * We enqueue a copy behind the command and wait for it, so that no later command can get in first.
 * Waiting could hang while a user event is unset, or inside a callback: then the copy is recorded
 * when it ends, and only an in-order queue keeps it exact. */
#include "tools/trace/layer/layer.h"

#include <stdlib.h>

struct snapshot {
    struct contents_shape shape;
    size_t size;
    char bytes[];
};

struct callback {
    void (*function)(cl_event event, cl_int status, void *data);
    void *data;
};

static size_t most_each; /* 0 if contents were not asked for */
static _Atomic int64_t bytes_left;
static atomic_int unset_user_events;
static _Thread_local int callback_depth;

static size_t image_number(cl_mem image, cl_image_info query)
{
    size_t number = 0;
    driver.clGetImageInfo(image, query, sizeof number, &number, NULL);
    return number;
}

/* Keeps as many whole slices as fit, or else whole rows. Returns their size. */
static size_t measure_image(cl_mem image, cl_mem_object_type type, struct contents_shape *shape)
{
    size_t layers = image_number(image, CL_IMAGE_ARRAY_SIZE);
    size_t extents[3] = {
        image_number(image, CL_IMAGE_WIDTH),
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? layers : image_number(image, CL_IMAGE_HEIGHT),
        type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? layers : image_number(image, CL_IMAGE_DEPTH),
    };
    size_t size = image_number(image, CL_IMAGE_ELEMENT_SIZE);

    driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof shape->format, &shape->format, NULL);
    shape->whole_size = size;
    for (int i = 0; i < 3 && size; i++) {
        size_t extent = extents[i] ? extents[i] : 1;
        shape->region[i] = smaller(extent, most_each / size);
        shape->whole_size *= extent;
        size *= shape->region[i];
    }
    return size;
}

/* Returns how many bytes to keep. */
static size_t measure(cl_mem memory, struct contents_shape *shape)
{
    cl_mem_object_type type = CL_MEM_OBJECT_PIPE;
    size_t size = 0;

    shape->handle = (uintptr_t)memory;
    driver.clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type == CL_MEM_OBJECT_PIPE)
        return 0;
    if (type != CL_MEM_OBJECT_BUFFER)
        return measure_image(memory, type, shape);
    driver.clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    shape->whole_size = size;
    return smaller(size, most_each);
}

/* Goes through a buffer of our own, since the host may be forbidden to read the object. Returns the
 * event of the read, or NULL. */
static cl_event enqueue_read(cl_command_queue queue, cl_mem memory, cl_event after,
                             struct snapshot *snapshot)
{
    const uint64_t *kept = snapshot->shape.region;
    const size_t origin[3] = {0}, region[3] = {kept[0], kept[1], kept[2]};
    cl_event copied = NULL, read = NULL;
    cl_context context = NULL;

    driver.clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, snapshot->size, NULL, NULL);
    if (!copy)
        return NULL;
    if (region[0])
        driver.clEnqueueCopyImageToBuffer(queue, memory, copy, origin, region, 0, 1, &after,
                                          &copied);
    else
        driver.clEnqueueCopyBuffer(queue, memory, copy, 0, 0, snapshot->size, 1, &after, &copied);
    if (copied) {
        driver.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, snapshot->size, snapshot->bytes, 1,
                                   &copied, &read);
        driver.clReleaseEvent(copied);
    }
    driver.clReleaseMemObject(copy);
    return read;
}

/* Returns NULL if there is nothing to keep, or no room. */
static struct snapshot *create_snapshot(cl_mem memory)
{
    struct contents_shape shape = {0};
    size_t size = measure(memory, &shape);

    if (size == 0)
        return NULL;
    if (atomic_fetch_sub(&bytes_left, size) < (int64_t)size) {
        log_note_contents_cut();
        return NULL;
    }
    struct snapshot *snapshot = malloc(sizeof *snapshot + size);
    if (snapshot)
        *snapshot = (struct snapshot){shape, size};
    return snapshot;
}

/* Returns 0 if the function has no such parameter. */
static uintptr_t argument_named(const struct call *call, const char *name)
{
    for (int i = 0; i < call->function->parameter_count; i++)
        if (strcmp(call->function->parameters[i].name, name) == 0)
            return call->args[i];
    return 0;
}

/* The pitches are the call's own, since the driver's are those of its copy. */
static void copy_host_image(const struct call *call, const char *host, struct snapshot *snapshot)
{
    cl_mem image = as_pointer(call->result);
    const cl_image_desc *about = as_pointer(argument_named(call, "image_desc"));
    size_t row = about ? about->image_row_pitch : argument_named(call, "image_row_pitch");
    size_t slice = about ? about->image_slice_pitch : argument_named(call, "image_slice_pitch");
    size_t pixel = image_number(image, CL_IMAGE_ELEMENT_SIZE);
    const uint64_t *kept = snapshot->shape.region;

    row = row ? row : pixel * image_number(image, CL_IMAGE_WIDTH);
    if (about && about->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice)
        row = slice;
    slice = slice ? slice : row * image_number(image, CL_IMAGE_HEIGHT);
    for (size_t i = 0; i < kept[1] * kept[2]; i++)
        memcpy(snapshot->bytes + i * kept[0] * pixel,
               host + i / kept[1] * slice + i % kept[1] * row, kept[0] * pixel);
}

static void snapshot_host_data(const struct call *call)
{
    const char *host = as_pointer(argument_named(call, "host_ptr"));
    struct snapshot *snapshot = host ? create_snapshot(as_pointer(call->result)) : NULL;

    if (!snapshot)
        return;
    if (snapshot->shape.region[0])
        copy_host_image(call, host, snapshot);
    else
        memcpy(snapshot->bytes, host, snapshot->size);
    contents_finish(snapshot, call->number, true);
}

static void take_snapshot(const struct call *call, cl_event after, cl_mem memory)
{
    struct snapshot *snapshot = create_snapshot(memory);
    if (!snapshot)
        return;
    cl_event read = enqueue_read(as_pointer(call->args[0]), memory, after, snapshot);
    if (!read) {
        free(snapshot);
        return;
    }
    if (unset_user_events == 0 && callback_depth == 0)
        driver.clWaitForEvents(1, &read);
    commands_watch(call->number, read, snapshot);
}

static void snapshot_arguments(const struct call *call, cl_event after, cl_kernel kernel)
{
    cl_uint count = 0;

    driver.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        cl_mem memory = bindings_retain_argument(kernel, i);
        if (memory) {
            take_snapshot(call, after, memory);
            driver.clReleaseMemObject(memory);
        }
    }
}

static void snapshot_command(const struct call *call, cl_event after)
{
    /* The device must keep off an object that is mapped, or given back to a graphics API. */
    if (call->function->result == &api_pointer || call->id == API_clEnqueueReleaseGLObjects ||
        call->id == API_clEnqueueReleaseEGLObjectsKHR || call->id == API_clEnqueueMigrateMemObjects)
        return;
    for (int i = 0; i < call->function->parameter_count; i++) {
        const struct api_parameter *parameter = &call->function->parameters[i];
        void *argument = as_pointer(call->args[i]);

        if (parameter->type == &api_cl_kernel)
            snapshot_arguments(call, after, argument);
        else if (parameter->type == &api_cl_mem && parameter->passing == API_VALUE)
            take_snapshot(call, after, argument);
        else if (parameter->type == &api_cl_mem)
            for (size_t each = 0; each < call->args[parameter->count]; each++)
                take_snapshot(call, after, ((cl_mem *)argument)[each]);
    }
}

static uint64_t setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : 0;
}

void contents_start(void)
{
    most_each = setting(TRACE_CONTENTS_EACH);
    bytes_left = (int64_t)setting(TRACE_CONTENTS_TOTAL);
}

void contents_follow(const struct call *call, cl_event event)
{
    if (!most_each)
        return;
    bindings_follow(call);
    if (call->id == API_clCreateUserEvent)
        unset_user_events++;
    else if (call->id == API_clSetUserEventStatus)
        unset_user_events--;
    else if (event)
        snapshot_command(call, event);
    else if (call->function->role == API_CREATE)
        snapshot_host_data(call);
}

static void run_callback(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;

    callback_depth++;
    callback->function(event, status, callback->data);
    callback_depth--;
    free(callback);
}

void contents_set_callback(struct call *call)
{
    struct callback *callback = most_each && call->args[2] ? malloc(sizeof *callback) : NULL;

    if (callback) {
        *callback = (struct callback){as_pointer(call->args[2]), as_pointer(call->args[3])};
        call->args[2] = (uintptr_t)run_callback;
        call->args[3] = (uintptr_t)callback;
    }
    layer_forward(call);
    if (call->status != CL_SUCCESS)
        free(callback);
}

void contents_finish(struct snapshot *snapshot, uint64_t call, bool filled)
{
    struct piece pieces[] = {{&snapshot->shape, sizeof snapshot->shape},
                             {snapshot->bytes, snapshot->size}};
    if (filled)
        log_write((struct record){.type = RECORD_CONTENTS, .call = call}, pieces, 2);
    free(snapshot);
}
