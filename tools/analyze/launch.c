#include "tools/analyze/launch.h"

#include "tools/common/child.h"
#include "tools/common/error_names.h"

#include <math.h>
#include <stdlib.h>

static cl_mem create_image(const struct kernel *kernel, const struct argument *argument,
                           cl_int *error)
{
    cl_bool supported = CL_FALSE;
    (void)clGetDeviceInfo(kernel->device.id, CL_DEVICE_IMAGE_SUPPORT, sizeof supported, &supported,
                          NULL);
    if (!supported)
        kernel_blame(kernel, argument->index, "the device has no images");

    const struct array *array = &argument->array;
    const struct image_shape *shape = argument->shape;
    cl_image_format format = {array->order->code, array->type->code};
    cl_image_desc description = {.image_type = shape->code,
                                 .image_width = array->size.at[0],
                                 .image_height = array->size.at[1],
                                 .image_depth = array->size.at[2],
                                 .image_array_size = array->size.at[shape->dimensions - 1]};
    if (shape->code == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        description.buffer =
            clCreateBuffer(kernel->context, CL_MEM_READ_WRITE, array_bytes(array), NULL, error);
    /* Some formats can only be read. */
    cl_mem_flags flags =
        kernel->parameters[argument->index].read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_mem image = clCreateImage(kernel->context, flags, &format, &description, NULL, error);
    if (*error)
        kernel_blame(kernel, argument->index, "the device has no %s image of %s %s: %s",
                     extent_text(kernel->arena, array->size), array->order->name, array->type->name,
                     error_text(*error));
    return image;
}

static cl_int set_sampler(const struct kernel *kernel, const struct argument *argument)
{
    struct sampling how = argument->sampling;
    if (!how.normalized &&
        (how.addressing == CL_ADDRESS_REPEAT || how.addressing == CL_ADDRESS_MIRRORED_REPEAT))
        kernel_blame(kernel, argument->index, "a sampler that repeats must be normalized");
    cl_int error;
    cl_sampler sampler =
        clCreateSampler(kernel->context, how.normalized, how.addressing, how.filter, &error);
    return error ? error
                 : clSetKernelArg(kernel->id, argument->index, sizeof(cl_sampler), &sampler);
}

/* Local memory is left for set_local_memory. */
static void set_argument(const struct kernel *kernel, const struct argument *argument,
                         cl_mem *memory)
{
    const struct array *array = &argument->array;
    cl_int error = CL_SUCCESS;
    if (argument->kind == KIND_SAMPLER)
        error = set_sampler(kernel, argument);
    else if (argument->kind == KIND_VALUE)
        error = clSetKernelArg(kernel->id, argument->index, array_bytes(array), array->bytes);
    else if (argument->kind == KIND_IMAGE)
        *memory = create_image(kernel, argument, &error);
    else if (argument_is_memory(argument))
        *memory =
            clCreateBuffer(kernel->context, CL_MEM_READ_WRITE, array_bytes(array), NULL, &error);

    if (!error && (argument->kind == KIND_IMAGE || argument->kind == KIND_BUFFER))
        error = clSetKernelArg(kernel->id, argument->index, sizeof(cl_mem), (const void *)memory);
    if (error == CL_INVALID_ARG_SIZE && argument->kind == KIND_VALUE)
        kernel_blame(kernel, argument->index, "its size is not the %zu bytes that were given",
                     array_bytes(array));
    if (error)
        kernel_blame(kernel, argument->index, "the device does not take it: %s", error_text(error));
}

struct launch launch_prepare(const struct kernel *kernel, const struct argument *arguments,
                             struct extent global, struct extent offset)
{
    child_step("setting the arguments of '%s'", kernel->name);
    if (offset.dimensions && offset.dimensions != global.dimensions)
        tool_fail(EXIT_USAGE, "-offset must have as many dimensions as the global size, %s",
                  extent_text(kernel->arena, global));
    struct launch launch = {kernel, arguments, global, offset,
                            ARENA_NEW(kernel->arena, cl_mem, kernel->parameter_count)};
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        set_argument(kernel, &arguments[i], &launch.memories[i]);
    return launch;
}

struct extent launch_local(const struct launch *launch, struct extent given)
{
    struct extent required = launch->kernel->required_local;
    if (given.dimensions || !required.dimensions)
        return given;
    required.dimensions = launch->global.dimensions;
    return required;
}

/* With no size of its own, it has one element for each work-item. */
static size_t local_elements(const struct argument *argument, struct extent local)
{
    struct extent size = argument->array.size.dimensions ? argument->array.size : local;
    return size.dimensions ? extent_total(size) : 0;
}

static const char *check_local_memory(const struct launch *launch, struct extent local)
{
    const struct kernel *kernel = launch->kernel;
    size_t left = kernel->most_local_bytes;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct argument *argument = &launch->arguments[i];
        if (argument->kind != KIND_LOCAL)
            continue;
        size_t count = local_elements(argument, local),
               each = element_size(argument->array.element);
        if (!count)
            return arena_format(kernel->arena, "argument '%s' needs a size, or -local",
                                kernel->parameters[i].name);
        if (count > left / each)
            return arena_format(kernel->arena,
                                "argument '%s' goes beyond the device's %zu bytes of local memory",
                                kernel->parameters[i].name, kernel->most_local_bytes);
        left -= count * each;
    }
    return NULL;
}

const char *launch_check_local(const struct launch *launch, struct extent local)
{
    const struct kernel *kernel = launch->kernel;
    struct extent required = kernel->required_local;
    if (local.dimensions && local.dimensions != launch->global.dimensions)
        return "it must have as many dimensions as the global size";
    for (unsigned i = 0; i < local.dimensions; i++) {
        if (required.dimensions && local.at[i] != required.at[i])
            return arena_format(kernel->arena, "the kernel requires %s",
                                extent_text(kernel->arena, required));
        if (local.at[i] > kernel->most_per_dimension[i])
            return arena_format(kernel->arena, "the limit in dimension %u is %zu", i,
                                kernel->most_per_dimension[i]);
    }
    if (local.dimensions && extent_total(local) > kernel->most_items)
        return arena_format(kernel->arena, "the limit is %zu work-items", kernel->most_items);
    return check_local_memory(launch, local);
}

static cl_int set_local_memory(const struct launch *launch, struct extent local)
{
    cl_int error = CL_SUCCESS;
    for (unsigned i = 0; i < launch->kernel->parameter_count && !error; i++) {
        const struct argument *argument = &launch->arguments[i];
        if (argument->kind == KIND_LOCAL)
            error = clSetKernelArg(
                launch->kernel->id, i,
                local_elements(argument, local) * element_size(argument->array.element), NULL);
    }
    return error;
}

static cl_int transfer(const struct launch *launch, unsigned index, const struct array *array,
                       bool to_device)
{
    cl_command_queue queue = launch->kernel->queue;
    cl_mem memory = launch->memories[index];
    const size_t origin[3] = {0}, *region = array->size.at, size = array_bytes(array);
    void *bytes = array->bytes;
    if (array->order && to_device)
        return clEnqueueWriteImage(queue, memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL,
                                   NULL);
    if (array->order)
        return clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL,
                                  NULL);
    if (to_device)
        return clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    return clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
}

static cl_int wait_and_time(cl_event event, double *milliseconds)
{
    cl_int error = clWaitForEvents(1, &event), status = CL_COMPLETE;
    (void)clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status < 0)
        error = status;
    cl_ulong start = 0, end = 0;
    if (!error)
        error =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (!error)
        error = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *milliseconds = (double)(end - start) / 1e6;
    (void)clReleaseEvent(event);
    return error;
}

static cl_int run_once(const struct launch *launch, struct extent local, double *milliseconds)
{
    const struct kernel *kernel = launch->kernel;
    cl_int error = CL_SUCCESS;
    for (unsigned i = 0; i < kernel->parameter_count && !error; i++)
        if (launch->memories[i])
            error = transfer(launch, i, &launch->arguments[i].array, true);
    cl_event event;
    if (!error)
        error = clEnqueueNDRangeKernel(kernel->queue, kernel->id, launch->global.dimensions,
                                       launch->offset.dimensions ? launch->offset.at : NULL,
                                       launch->global.at, local.dimensions ? local.at : NULL, 0,
                                       NULL, &event);
    return error ? error : wait_and_time(event, milliseconds);
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static struct times summarise(double *all, unsigned count)
{
    qsort(all, count, sizeof *all, compare_times);
    double sum = 0, squares = 0;
    for (unsigned i = 0; i < count; i++)
        sum += all[i];
    double mean = sum / count;
    for (unsigned i = 0; i < count; i++)
        squares += (all[i] - mean) * (all[i] - mean);
    return (struct times){all[0], (all[(count - 1) / 2] + all[count / 2]) / 2, mean, all[count - 1],
                          count > 1 ? sqrt(squares / (count - 1)) : 0};
}

static const char *explain(const struct launch *launch, struct extent local, cl_int error)
{
    for (unsigned i = 0; error == CL_INVALID_WORK_GROUP_SIZE && i < local.dimensions; i++)
        if (launch->global.at[i] % local.at[i])
            return "the local size does not divide the global size";
    return arena_strdup(launch->kernel->arena, error_text(error));
}

const char *launch_run(const struct launch *launch, struct extent local, unsigned runs,
                       struct times *times)
{
    const struct kernel *kernel = launch->kernel;
    const char *global_text = extent_text(kernel->arena, launch->global);
    const char *local_text = extent_text(kernel->arena, local);
    double *all = ARENA_NEW(kernel->arena, double, runs);
    cl_int error = set_local_memory(launch, local);
    for (unsigned i = 0; i < runs && !error; i++) {
        child_step("running the kernel '%s' on '%s' with global size %s and local size %s",
                   kernel->name, kernel->device.name, global_text, local_text);
        error = run_once(launch, local, &all[i]);
    }
    if (error)
        return explain(launch, local, error);
    *times = summarise(all, runs);
    return NULL;
}

struct array *launch_read(const struct launch *launch, struct array *arrays)
{
    const struct kernel *kernel = launch->kernel;
    child_step("reading the results of the kernel '%s'", kernel->name);
    if (!arrays)
        arrays = ARENA_NEW(kernel->arena, struct array, kernel->parameter_count);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        if (!launch->memories[i])
            continue;
        if (!arrays[i].bytes)
            arrays[i] = array_like(kernel->arena, &launch->arguments[i].array);
        kernel_check(transfer(launch, i, &arrays[i], false), "read the results");
    }
    return arrays;
}
