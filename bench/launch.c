#include "bench/launch.h"

#include "bench/data.h"
#include "bench/timing.h"

#include <stdlib.h>
#include <time.h>

struct launch {
    const struct benchmark *benchmark;
    const struct host *host;
    cl_kernel kernel;
    cl_command_queue profiled; /* NULL unless the device is a GPU */
    void *data[MAX_ARGUMENTS];
    cl_mem buffers[MAX_ARGUMENTS];
};

/* A GPU's launch is so short that the wall clock would mostly time the driver. */
static cl_command_queue create_profiled_queue(const struct host *host)
{
    cl_device_type type = 0;
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    if (!(type & CL_DEVICE_TYPE_GPU))
        return NULL;
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(host->context, host->device, CL_QUEUE_PROFILING_ENABLE, &status);
    host_check(status, "clCreateCommandQueue");
    return queue;
}

/* Releases `event`. */
static double event_milliseconds(cl_event event)
{
    cl_ulong start = 0, end = 0;
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(event));
    return (double)(end - start) * 1e-6;
}

struct launch *launch_create(const struct benchmark *benchmark, const struct host *host)
{
    struct launch *launch = host_allocate(sizeof *launch);
    launch->benchmark = benchmark;
    launch->host = host;
    launch->profiled = create_profiled_queue(host);
    data_create(benchmark, launch->data);
    for (size_t i = 0; i < argument_count(benchmark); i++) {
        const struct argument *argument = &benchmark->arguments[i];
        if (argument->role != ROLE_SCALAR && argument->role != ROLE_LOCAL)
            launch->buffers[i] =
                host_create_buffer(host, argument_bytes(argument), launch->data[i]);
    }
    return launch;
}

void launch_destroy(struct launch *launch)
{
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        if (launch->buffers[i])
            CHECK(clReleaseMemObject(launch->buffers[i]));
    if (launch->profiled)
        CHECK(clReleaseCommandQueue(launch->profiled));
    CHECK(clReleaseKernel(launch->kernel));
    data_destroy(launch->data);
    free(launch);
}

void launch_set_program(struct launch *launch, cl_program program)
{
    launch->kernel = host_create_kernel(program, launch->benchmark->name);
    for (cl_uint i = 0; i < argument_count(launch->benchmark); i++) {
        const struct argument *argument = &launch->benchmark->arguments[i];
        if (launch->buffers[i])
            CHECK(clSetKernelArg(launch->kernel, i, sizeof(cl_mem), (void *)&launch->buffers[i]));
        else
            CHECK(clSetKernelArg(launch->kernel, i, argument_bytes(argument),
                                 argument->role == ROLE_LOCAL ? NULL : launch->data[i]));
    }
}

static void enqueue(const struct launch *launch, cl_command_queue queue, const size_t *global,
                    cl_event *event)
{
    const struct benchmark *benchmark = launch->benchmark;
    cl_uint dimensions = 1 + (benchmark->global[1] != 0) + (benchmark->global[2] != 0);
    CHECK(clEnqueueNDRangeKernel(queue, launch->kernel, dimensions, NULL, global,
                                 benchmark->local[0] ? benchmark->local : NULL, 0, NULL, event));
}

void launch_first_group(const struct launch *launch)
{
    static const size_t any_group[] = {64, 1, 1};
    const size_t *local = launch->benchmark->local;
    unsigned char result = 0;
    enqueue(launch, launch->host->queue, local[0] ? local : any_group, NULL);
    host_read_buffer(launch->host, launch->buffers[0], sizeof result, &result);
}

double launch_time(void *context)
{
    const struct launch *launch = context;
    const struct benchmark *benchmark = launch->benchmark;
    bool by_event = launch->profiled && !benchmark->repeats;
    cl_command_queue queue = by_event ? launch->profiled : launch->host->queue;

    for (size_t i = 0; i < argument_count(benchmark); i++)
        if (benchmark->arguments[i].role == ROLE_IN_OUT)
            CHECK(clEnqueueWriteBuffer(queue, launch->buffers[i], CL_TRUE, 0,
                                       argument_bytes(&benchmark->arguments[i]), launch->data[i], 0,
                                       NULL, NULL));
    CHECK(clFinish(queue));

    cl_event event = NULL;
    double start = wall_milliseconds();
    for (int i = 0; i <= benchmark->repeats; i++) {
        enqueue(launch, queue, benchmark->global, by_event ? &event : NULL);
        CHECK(clFinish(queue));
    }
    if (event)
        return event_milliseconds(event);
    return (wall_milliseconds() - start) / (1 + benchmark->repeats);
}

double launch_time_idle(void *context)
{
    launch_time(context);
    double start = processor_milliseconds();
    nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    return processor_milliseconds() - start;
}

void launch_write_results(const struct launch *launch, const char *path)
{
    void *results[MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < argument_count(launch->benchmark); i++) {
        const struct argument *argument = &launch->benchmark->arguments[i];
        if (argument_is_result(argument)) {
            results[i] = host_allocate(argument_bytes(argument));
            host_read_buffer(launch->host, launch->buffers[i], argument_bytes(argument),
                             results[i]);
        }
    }
    data_write_results(launch->benchmark, results, path);
    data_destroy(results);
}
