/* Calls that make or wait for other objects. Each ends in a launch, whose result is checked. */
#include "bench/calls/calls.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CHAIN = 100
};

static void launch_many(const struct rig *rig)
{
    for (int i = 0; i < CHAIN; i++)
        rig_launch(rig, rig->host->queue, rig->number, NULL, NULL);
}

/* Each launch waits for the one before, on the other queue. */
static void alternate_queues(const struct rig *rig)
{
    cl_event before = NULL;
    for (int i = 0; i < CHAIN; i++) {
        cl_event event = NULL;
        rig_launch(rig, i % 2 ? rig->host->queue : rig->other_queue, rig->number,
                   before ? &before : NULL, &event);
        if (before)
            CHECK(clReleaseEvent(before));
        before = event;
    }
    CHECK(clFlush(rig->other_queue));
    CHECK(clWaitForEvents(1, &before));
    CHECK(clReleaseEvent(before));
}

static cl_event create_user_event(const struct rig *rig)
{
    cl_int status = CL_SUCCESS;
    cl_event event = clCreateUserEvent(rig->host->context, &status);
    host_check(status, "clCreateUserEvent");
    return event;
}

static void open_gate(const struct rig *rig)
{
    cl_event gate = create_user_event(rig);
    rig_launch(rig, rig->host->queue, rig->number, &gate, NULL);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clReleaseEvent(gate));
}

static void complete(cl_event event, cl_int status, void *waited_for)
{
    (void)event;
    CHECK(clSetUserEventStatus(waited_for, status));
}

static void wait_for_callback(const struct rig *rig)
{
    cl_event called = create_user_event(rig), event = NULL;
    rig_launch(rig, rig->host->queue, rig->number, NULL, &event);
    CHECK(clSetEventCallback(event, CL_COMPLETE, complete, called));
    CHECK(clFlush(rig->host->queue));
    CHECK(clWaitForEvents(1, &called));
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(called));
}

static void new_queue(const struct rig *rig)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(rig->host->context, rig->host->device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    rig_launch(rig, queue, rig->number, NULL, NULL);
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(queue));
}

static void run_program(const struct rig *rig, cl_program program)
{
    cl_kernel kernel = host_create_kernel(program, "number");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&rig->to_buffer));
    rig_launch(rig, rig->host->queue, kernel, NULL, NULL);
    CHECK(clFinish(rig->host->queue));
    CHECK(clReleaseKernel(kernel));
}

static void new_kernel(const struct rig *rig)
{
    run_program(rig, rig->program);
}

/* A part with one core gets a context, a queue and a buffer, and is read from. */
static void use_sub_device(const struct rig *rig)
{
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    struct host part = {0};
    CHECK(clCreateSubDevices(rig->host->device, counts, 1, &part.device, NULL));
    cl_int status = CL_SUCCESS;
    part.context = clCreateContext(NULL, 1, &part.device, NULL, NULL, &status);
    host_check(status, "clCreateContext");
    part.queue = clCreateCommandQueue(part.context, part.device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    cl_mem buffer = host_create_buffer(&part, rig->size, rig->from_host);
    host_read_buffer(&part, buffer, rig->size, rig->to_host);
    CHECK(clReleaseMemObject(buffer));
    host_close(&part);
    CHECK(clReleaseDevice(part.device));
}

/* No cache has seen them. */
static const char *new_options(void)
{
    static char options[32];
    static unsigned count;
    (void)snprintf(options, sizeof options, "-D BUILD=%u", count++);
    return options;
}

static void build_and_run(const struct rig *rig, cl_program program)
{
    CHECK(clBuildProgram(program, 0, NULL, new_options(), NULL, NULL));
    run_program(rig, program);
    CHECK(clReleaseProgram(program));
}

static void build_source(const struct rig *rig)
{
    build_and_run(rig, rig_program(rig->host->context));
}

/* The second part differs each time, so that the link is new too. */
static void compile_and_link(const struct rig *rig)
{
    cl_context context = rig->host->context;
    const char *other = "kernel void which(global int *p) { *p = BUILD; }";
    cl_program parts[] = {rig_program(context),
                          clCreateProgramWithSource(context, 1, &other, NULL, NULL)};
    for (size_t i = 0; i < 2; i++)
        CHECK(clCompileProgram(parts[i], 0, NULL, new_options(), 0, NULL, NULL, NULL, NULL));
    cl_int status = CL_SUCCESS;
    cl_program program = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    host_check(status, "clLinkProgram");
    run_program(rig, program);
    CHECK(clReleaseProgram(program));
    for (size_t i = 0; i < 2; i++)
        CHECK(clReleaseProgram(parts[i]));
}

static void build_spirv(const struct rig *rig)
{
    cl_platform_id platform = NULL;
    CHECK(clGetDeviceInfo(rig->host->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                          (void *)&platform, NULL));
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(
            platform, "clCreateProgramWithILKHR");
    if (!create)
        host_fail("the platform has no cl_khr_il_program");
    size_t size = 0;
    void *module = host_read_file(rig->spirv_path, &size);
    cl_int status = CL_SUCCESS;
    cl_program program = create(rig->host->context, module, size, &status);
    host_check(status, "clCreateProgramWithILKHR");
    free(module);
    build_and_run(rig, program);
}

const struct call object_calls[] = {
    {"100_launches", launch_many, IN_BUFFER, false},
    {"100_handovers", alternate_queues, IN_BUFFER, false},
    {"user_event", open_gate, IN_BUFFER, false},
    {"callback", wait_for_callback, IN_BUFFER, false},
    {"new_queue", new_queue, IN_BUFFER, false},
    {"new_kernel", new_kernel, IN_BUFFER, false},
    {"sub_device", use_sub_device, IN_HOST, false},
    {"build", build_source, IN_BUFFER, false},
    {"compile_link", compile_and_link, IN_BUFFER, false},
    {"build_spirv", build_spirv, IN_BUFFER, false},
    {0},
};
