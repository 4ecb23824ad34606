#include "bench/calls/calls.h"

#include "bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL = ROW_PIXELS * 4,
    MIDDLING = 4 << 20,
    LARGE = 64 << 20,
    LEAST_MS = 2 /* that one measurement repeats for */
};

struct timed {
    const struct call *call;
    struct rig rig;
};

void calls_list(void)
{
    for (const struct call *call = transfer_calls; call->name; call++)
        printf("%s %d %d %d\n", call->name, SMALL, MIDDLING, LARGE);
    for (const struct call *call = object_calls; call->name; call++)
        printf("%s %d\n", call->name, SMALL);
}

static const struct call *find_call(const char *name)
{
    const struct call *const tables[] = {transfer_calls, object_calls};
    for (size_t i = 0; i < 2; i++)
        for (const struct call *call = tables[i]; call->name; call++)
            if (strcmp(call->name, name) == 0)
                return call;
    host_fail("there is no call named %s", name);
}

cl_program rig_program(cl_context context)
{
    const char *source = "kernel void number(global uint *words)\n"
                         "{ words[get_global_id(0)] = get_global_id(0); }\n";
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    host_check(status, "clCreateProgramWithSource");
    return program;
}

void rig_launch(const struct rig *rig, cl_command_queue queue, cl_kernel kernel,
                const cl_event *after, cl_event *event)
{
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){rig->size / sizeof(cl_uint)},
                                 NULL, after != NULL, after, event));
}

static cl_mem create_image(const struct rig *rig, void *contents)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = rig->region[0],
                           .image_height = rig->region[1]};
    cl_int status = CL_SUCCESS;
    cl_mem image =
        clCreateImage(rig->host->context, CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, contents, &status);
    host_check(status, "clCreateImage");
    return image;
}

static void create_rig(struct rig *rig)
{
    const struct host *host = rig->host;
    size_t words = rig->size / sizeof(cl_uint);
    /* No image need be more than 8,192 pixels high. */
    rig->region[0] = words > (size_t)ROW_PIXELS * ROW_PIXELS ? 4 * ROW_PIXELS : ROW_PIXELS;
    rig->region[1] = words / rig->region[0];
    rig->region[2] = 1;
    rig->from_host = host_allocate(rig->size);
    rig->to_host = host_allocate(rig->size);
    for (size_t i = 0; i < words; i++)
        rig->from_host[i] = (cl_uint)i;
    rig->from_buffer = host_create_buffer(host, rig->size, rig->from_host);
    rig->to_buffer = host_create_buffer(host, rig->size, rig->to_host);
    rig->from_image = create_image(rig, rig->from_host);
    rig->to_image = create_image(rig, rig->to_host);

    rig->program = rig_program(host->context);
    host_build(host, rig->program, "number");
    rig->number = host_create_kernel(rig->program, "number");
    CHECK(clSetKernelArg(rig->number, 0, sizeof(cl_mem), (const void *)&rig->to_buffer));
    cl_int status = CL_SUCCESS;
    rig->other_queue = clCreateCommandQueue(host->context, host->device, 0, &status);
    host_check(status, "clCreateCommandQueue");
}

static void destroy_rig(struct rig *rig)
{
    CHECK(clReleaseCommandQueue(rig->other_queue));
    CHECK(clReleaseKernel(rig->number));
    CHECK(clReleaseProgram(rig->program));
    const cl_mem objects[] = {rig->from_buffer, rig->to_buffer, rig->from_image, rig->to_image};
    for (size_t i = 0; i < sizeof objects / sizeof(cl_mem); i++)
        CHECK(clReleaseMemObject(objects[i]));
    free(rig->from_host);
    free(rig->to_host);
}

static void check_result(const struct call *call, const struct rig *rig)
{
    if (call->result == IN_BUFFER)
        host_read_buffer(rig->host, rig->to_buffer, rig->size, rig->to_host);
    if (call->result == IN_IMAGE)
        CHECK(clEnqueueReadImage(rig->host->queue, rig->to_image, CL_TRUE, (size_t[3]){0},
                                 rig->region, 0, 0, rig->to_host, 0, NULL, NULL));
    for (size_t i = 0; i < rig->size / sizeof(cl_uint); i++)
        if (rig->to_host[i] != (call->fills ? FILLING : i))
            host_fail("after %s, word %zu is %u", call->name, i, rig->to_host[i]);
}

static double time_call(void *context)
{
    const struct timed *timed = context;
    double start = wall_milliseconds(), taken = 0;
    unsigned count = 0;
    for (; taken < LEAST_MS; count++) {
        timed->call->make(&timed->rig);
        CHECK(clFinish(timed->rig.host->queue));
        taken = wall_milliseconds() - start;
    }
    return taken / count;
}

void calls_time(const char *name, size_t size, const struct host *host, const char *spirv_path)
{
    struct timed timed = {find_call(name), {.host = host, .spirv_path = spirv_path, .size = size}};
    create_rig(&timed.rig);
    time_call(&timed);
    check_result(timed.call, &timed.rig);
    measure_on_request(time_call, &timed);
    destroy_rig(&timed.rig);
}
