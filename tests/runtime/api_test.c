/* Queries, reference counts and error codes. */
#include "tests/runtime/harness.h"
#include "tests/runtime/probe.h"

static int farewells;

static void check_platform(void)
{
    char name[64];
    size_t size;
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, &size));
    CHECK(strncmp(name, "ioc", 3) == 0 && size == strlen(name) + 1);
    EXPECT(CL_INVALID_VALUE, clGetPlatformInfo(platform, CL_PLATFORM_NAME, size - 1, name, NULL));
    EXPECT(CL_INVALID_VALUE, clGetDeviceInfo(device, 0, sizeof name, name, NULL));

    cl_uint count;
    EXPECT(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count));
    EXPECT(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 1 << 20, 0, NULL, &count));
    EXPECT(CL_INVALID_VALUE, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL));

    void *const *table = *(void *const *const *)platform;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof(void *); i++)
        CHECK(table[i]);
}

static void check_contexts_and_queues(void)
{
    cl_context_properties id = (cl_context_properties)platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, id, CL_CONTEXT_PLATFORM, id, 0};
    REFUSED(CL_INVALID_PROPERTY, clCreateContext(twice, 1, &device, NULL, NULL, &error));
    REFUSED(CL_INVALID_VALUE, clCreateContext(NULL, 1, &device, NULL, &id, &error));
    REFUSED(CL_INVALID_DEVICE, clCreateCommandQueue(context, NULL, 0, &error));
    REFUSED(CL_INVALID_VALUE, clCreateCommandQueue(context, device, 1 << 20, &error));
    const cl_bitfield on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_queue_properties sized[] = {CL_QUEUE_PROPERTIES, on_device, CL_QUEUE_SIZE, 64, 0}, echo[3];
    REFUSED(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueue(context, device, on_device, &error));
    REFUSED(CL_INVALID_VALUE,
            clCreateCommandQueueWithProperties(context, device, sized + 2, &error));

    cl_queue_properties asked[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, given;
    cl_command_queue timed = clCreateCommandQueueWithProperties(context, device, asked, &error);
    OK(clGetCommandQueueInfo(timed, CL_QUEUE_PROPERTIES, sizeof given, &given, NULL));
    CHECK(given == CL_QUEUE_PROFILING_ENABLE);
    OK(clGetCommandQueueInfo(timed, CL_QUEUE_PROPERTIES_ARRAY, sizeof echo, echo, NULL));
    CHECK(memcmp(echo, asked, sizeof asked) == 0);
    OK(clReleaseCommandQueue(timed));

    EXPECT(CL_INVALID_COMMAND_QUEUE, clFinish((cl_command_queue)context));
    EXPECT(CL_INVALID_CONTEXT, clRetainContext((cl_context)queue));
}

static void check_foreign_objects(void)
{
    cl_context other = clCreateContext(NULL, 2, (cl_device_id[]){device, device}, NULL, NULL, NULL);
    cl_uint count;
    OK(clGetContextInfo(other, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL));
    EXPECT(1, count);

    cl_mem buffer = clCreateBuffer(other, 0, 4, NULL, NULL);
    cl_event event = clCreateUserEvent(other, NULL);
    cl_kernel kernel = probe_kernel("tag");
    EXPECT(CL_INVALID_CONTEXT,
           clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &count, 0, NULL, NULL));
    EXPECT(CL_INVALID_CONTEXT, clEnqueueMarkerWithWaitList(queue, 1, &event, NULL));
    EXPECT(CL_INVALID_CONTEXT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));

    /* The buffer keeps the context alive, but the application has no reference left to release. */
    OK(clReleaseContext(other));
    EXPECT(CL_INVALID_CONTEXT, clReleaseContext(other));
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

static void CL_CALLBACK add_digit(cl_context dying, void *digit)
{
    (void)dying;
    farewells = farewells * 10 + *(int *)digit;
}

static void check_context_destructors(void)
{
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_event keeper = clCreateUserEvent(other, NULL);
    int digits[] = {1, 2};
    EXPECT(CL_INVALID_VALUE, clSetContextDestructorCallback(other, NULL, NULL));
    OK(clSetContextDestructorCallback(other, add_digit, &digits[0]));
    OK(clSetContextDestructorCallback(other, add_digit, &digits[1]));
    OK(clReleaseContext(other));
    EXPECT(0, farewells);
    OK(clReleaseEvent(keeper));
    EXPECT(21, farewells);
}

static void check_timers(void)
{
    cl_command_queue timed = create_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_ulong before, host, during, after;
    cl_event event;
    OK(clGetDeviceAndHostTimer(device, &before, &host));
    OK(clEnqueueMarker(timed, &event));
    OK(clFinish(timed));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof during, &during, NULL));
    OK(clGetHostTimer(device, &after));
    CHECK(before == host && before <= during && during <= after);
    EXPECT(CL_INVALID_VALUE, clGetDeviceAndHostTimer(device, NULL, &host));
    OK(clReleaseEvent(event));
    OK(clReleaseCommandQueue(timed));
}

static void check_programs(void)
{
    cl_program program = probe_program(1);
    char names[128];
    EXPECT(1, kernel_result(clCreateKernel(program, "tag", &error))); /* even with no build */
    EXPECT(CL_INVALID_VALUE, clBuildProgram(program, 1, NULL, NULL, NULL, NULL));
    OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "ta", &error));
    REFUSED(CL_INVALID_VALUE, clCreateKernel(program, NULL, &error));
    OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    CHECK(strcmp(names, "tag;report;add;fused;meet;hungry;insatiable;place;fixed") == 0);

    cl_kernel kernels[9];
    cl_uint count;
    EXPECT(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 8, kernels, NULL));
    OK(clCreateKernelsInProgram(program, 9, kernels, &count));
    EXPECT(9, count);
    for (cl_uint i = 0; i < count; i++) {
        EXPECT(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        OK(clReleaseKernel(kernels[i]));
    }
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    OK(clReleaseProgram(program));
}

/* A launch keeps the code of a kernel that the application has released. */
static void check_rebuild_under_launch(void)
{
    cl_program program = source_program("kernel void k(global int *out) { *out = VALUE; }");
    OK(clRetainProgram(program));
    cl_kernel kernel = take_kernel(program, "-DVALUE=1", "k");
    cl_mem buffer = create_buffer(sizeof(cl_int), NULL);
    cl_event gate = create_user_event();
    set_buffer(kernel, 0, buffer);
    OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    OK(clReleaseKernel(kernel));
    kernel = take_kernel(program, "-DVALUE=2", "k");

    cl_int value;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(buffer, sizeof value, &value);
    EXPECT(1, value);
    EXPECT(2, kernel_result(kernel));
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(buffer));
}

static void check_arguments(void)
{
    cl_kernel kernel = probe_kernel("report");
    uint64_t junk = 0x1234560;
    EXPECT(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 6, 8, &junk));
    EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, &junk));
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, 8, &junk));
    EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 4, &junk));
    EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 1, NULL));
    EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, 8, &junk));
    EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 2, 0, NULL));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    OK(clSetKernelArg(kernel, 2, 50, NULL));
    EXPECT(CL_INVALID_KERNEL_ARGS, launch(kernel, 1, 1));

    cl_ulong local_size;
    cl_kernel_arg_address_qualifier address;
    char type[16];
    OK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, 8, &local_size, NULL));
    CHECK(local_size == PROBE_STATIC_LOCAL + 50);
    OK(clGetKernelArgInfo(kernel, 5, CL_KERNEL_ARG_ADDRESS_QUALIFIER, 4, &address, NULL));
    OK(clGetKernelArgInfo(kernel, 5, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
    CHECK(address == CL_KERNEL_ARG_ADDRESS_LOCAL && strcmp(type, "long16*") == 0);
    OK(clReleaseKernel(kernel));
}

static void check_ranges(void)
{
    static const struct {
        const char *kernel;
        cl_uint dimensions;
        size_t offset[3], global[3], local[3];
        cl_int status;
    } cases[] = {
        {"tag", 0, {0}, {1}, {1}, CL_INVALID_WORK_DIMENSION},
        {"tag", 4, {0}, {1}, {1}, CL_INVALID_WORK_DIMENSION},
        {"tag", 2, {0}, {1, 0}, {1, 1}, CL_SUCCESS},
        {"tag", 2, {0}, {1ULL << 40, 1ULL << 40}, {1, 1}, CL_INVALID_GLOBAL_WORK_SIZE},
        {"tag", 1, {SIZE_MAX}, {2}, {1}, CL_INVALID_GLOBAL_OFFSET},
        {"tag", 1, {0}, {10}, {4}, CL_INVALID_WORK_GROUP_SIZE},
        {"tag", 2, {0}, {4, 4}, {4, 0}, CL_INVALID_WORK_GROUP_SIZE},
        {"tag", 2, {0}, {128, 128}, {128, 128}, CL_INVALID_WORK_GROUP_SIZE},
        {"tag", 1, {0}, {8192}, {8192}, CL_INVALID_WORK_ITEM_SIZE},
        {"fixed", 2, {0}, {4, 2}, {0}, CL_SUCCESS},
        {"fixed", 2, {0}, {4, 3}, {0}, CL_INVALID_WORK_GROUP_SIZE},
        {"fixed", 2, {0}, {4, 4}, {2, 4}, CL_INVALID_WORK_GROUP_SIZE},
        {"fixed", 1, {0}, {4}, {4}, CL_INVALID_WORK_GROUP_SIZE},
        {"fixed", 2, {0}, {4, 2}, {4, 2}, CL_SUCCESS},
        {"insatiable", 1, {0}, {128}, {128}, CL_INVALID_WORK_GROUP_SIZE},
        {"insatiable", 1, {0}, {1}, {1}, CL_OUT_OF_RESOURCES},
    };
    cl_mem buffer = create_buffer(4, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        cl_kernel kernel = probe_kernel(cases[i].kernel);
        set_buffer(kernel, 0, buffer);
        EXPECT(cases[i].status,
               clEnqueueNDRangeKernel(queue, kernel, cases[i].dimensions, cases[i].offset,
                                      cases[i].global, cases[i].local[0] ? cases[i].local : NULL, 0,
                                      NULL, NULL));
        OK(clReleaseKernel(kernel));
    }
    OK(clFinish(queue));

    cl_kernel kernel = probe_kernel("tag");
    set_buffer(kernel, 0, buffer);
    OK(clReleaseMemObject(buffer));
    EXPECT(CL_INVALID_KERNEL_ARGS, launch(kernel, 1, 1));
    OK(clReleaseKernel(kernel));
}

void test_api(void)
{
    open_device();
    check_platform();
    check_contexts_and_queues();
    check_foreign_objects();
    check_context_destructors();
    check_timers();
    check_programs();
    check_rebuild_under_launch();
    check_arguments();
    check_ranges();
}
