#include "bench/launch.h"

#include "bench/data.h"

#include <stdio.h>
#include <time.h>

struct launch {
    const struct benchmark *benchmark;
    const struct host *host;
    cl_kernel kernel;
    cl_command_queue profiled; /* NULL unless the device is a GPU */
    void *data[MAX_ARGUMENTS];
    cl_mem buffers[MAX_ARGUMENTS];
};

static void set_arguments(struct launch *launch)
{
    for (cl_uint i = 0; i < argument_count(launch->benchmark); i++) {
        const struct argument *argument = &launch->benchmark->arguments[i];
        size_t size = argument_bytes(argument);
        if (argument->role == ROLE_SCALAR) {
            CHECK(clSetKernelArg(launch->kernel, i, size, launch->data[i]));
        } else if (argument->role == ROLE_LOCAL) {
            CHECK(clSetKernelArg(launch->kernel, i, size, NULL));
        } else {
            launch->buffers[i] = host_create_buffer(launch->host, size, launch->data[i]);
            CHECK(clSetKernelArg(launch->kernel, i, sizeof(cl_mem), (void *)&launch->buffers[i]));
        }
    }
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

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

static double time_launch(const struct launch *launch)
{
    const struct benchmark *benchmark = launch->benchmark;
    cl_command_queue queue = launch->profiled ? launch->profiled : launch->host->queue;
    cl_uint dimensions = 1 + (benchmark->global[1] != 0) + (benchmark->global[2] != 0);

    for (size_t i = 0; i < argument_count(benchmark); i++)
        if (benchmark->arguments[i].role == ROLE_IN_OUT)
            CHECK(clEnqueueWriteBuffer(queue, launch->buffers[i], CL_TRUE, 0,
                                       argument_bytes(&benchmark->arguments[i]), launch->data[i], 0,
                                       NULL, NULL));
    CHECK(clFinish(queue));

    cl_event event = NULL;
    double start = milliseconds();
    CHECK(clEnqueueNDRangeKernel(queue, launch->kernel, dimensions, NULL, benchmark->global,
                                 benchmark->local[0] ? benchmark->local : NULL, 0, NULL,
                                 launch->profiled ? &event : NULL));
    CHECK(clFinish(queue));
    return event ? event_milliseconds(event) : milliseconds() - start;
}

static void write_results(const struct launch *launch, const char *path)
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

void launch_on_request(const struct benchmark *benchmark, const struct host *host,
                       cl_program program, const char *results_path)
{
    struct launch launch = {.benchmark = benchmark, .host = host};
    launch.kernel = host_create_kernel(program, benchmark->name);
    launch.profiled = create_profiled_queue(host);
    data_create(benchmark, launch.data);
    set_arguments(&launch);

    time_launch(&launch);
    write_results(&launch, results_path);
    puts("ready");
    fflush(stdout);
    for (int c = getchar(); c != EOF; c = getchar()) {
        if (c == '\n') {
            printf("%.6f\n", time_launch(&launch));
            fflush(stdout);
        }
    }

    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        if (launch.buffers[i])
            CHECK(clReleaseMemObject(launch.buffers[i]));
    if (launch.profiled)
        CHECK(clReleaseCommandQueue(launch.profiled));
    CHECK(clReleaseKernel(launch.kernel));
    data_destroy(launch.data);
}
