/* Sub-devices, through the core's calls and those of cl_ext_device_fission. */
#include "tests/runtime/harness.h"

#include <sched.h>
#include <unistd.h>

enum {
    GROUPS = 5000
};

#define LIST(...) ((const cl_device_partition_property[]){__VA_ARGS__, 0})
#define FISSION_LIST(...) ((const cl_device_partition_property_ext[]){__VA_ARGS__, 0})

static cl_uint units;

static cl_ulong number_of(cl_device_id of, cl_device_info name)
{
    cl_ulong answer[8] = {0};
    OK(clGetDeviceInfo(of, name, sizeof answer, answer, NULL));
    return answer[0];
}

/* Linux's number for one of the whole device's compute units. */
static int processor_of(cl_uint unit)
{
    cpu_set_t all;
    CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    int id = 0;
    while (!CPU_ISSET(id, &all) || unit-- > 0)
        id++;
    return id;
}

/* Runs the program on a sub-device, which must keep to these compute units, and releases that. */
static void check_confined(cl_context in, cl_program program, cl_device_id sub, cl_uint first,
                           cl_uint count)
{
    static cl_int places[GROUPS];
    EXPECT(count, number_of(sub, CL_DEVICE_MAX_COMPUTE_UNITS));
    cl_command_queue on = clCreateCommandQueue(in, sub, 0, &error);
    OK(error);
    OK(clReleaseDevice(sub));
    cl_mem buffer = clCreateBuffer(in, 0, sizeof places, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "place", NULL);
    set_buffer(kernel, 0, buffer);
    int lowest = processor_of(first), highest = processor_of(first + count - 1);
    for (int round = 0; round < 20; round++) {
        OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, 0, NULL,
                                  NULL));
        OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, sizeof places, places, 0, NULL, NULL));
        for (int i = 0; i < GROUPS; i++)
            CHECK(places[i] >= lowest && places[i] <= highest);
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(on));
}

static void check_errors(void)
{
    const struct {
        const cl_device_partition_property *list;
        cl_int status;
    } cases[] = {
        {NULL, CL_INVALID_VALUE},
        {LIST(0), CL_INVALID_VALUE},
        {LIST(CL_DEVICE_PARTITION_EQUALLY_EXT, 1), CL_INVALID_VALUE},
        {LIST(CL_DEVICE_PARTITION_EQUALLY, 0), CL_INVALID_VALUE},
        {LIST(CL_DEVICE_PARTITION_EQUALLY, 1, CL_DEVICE_PARTITION_EQUALLY, 1), CL_INVALID_VALUE},
        {LIST(CL_DEVICE_PARTITION_EQUALLY, 1), CL_INVALID_VALUE}, /* there is room for one */
        {LIST(CL_DEVICE_PARTITION_EQUALLY, units), CL_DEVICE_PARTITION_FAILED},
        {LIST(CL_DEVICE_PARTITION_BY_COUNTS, 1, units, 0), CL_INVALID_DEVICE_PARTITION_COUNT},
        {LIST(CL_DEVICE_PARTITION_BY_COUNTS, -1, 0), CL_INVALID_DEVICE_PARTITION_COUNT},
        {LIST(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 3), CL_INVALID_VALUE},
    };
    cl_device_id sub;
    for (size_t i = 0; i < COUNT(cases); i++)
        EXPECT(cases[i].status, clCreateSubDevices(device, cases[i].list, 1, &sub, NULL));
}

/* The context and the program know only the parent. */
static void check_counts(cl_program program)
{
    cl_device_id subs[2], inner;
    const cl_device_partition_property *list = LIST(CL_DEVICE_PARTITION_BY_COUNTS, 1, units - 1, 0);
    cl_device_partition_property echo[5];
    OK(clCreateSubDevices(device, list, 2, subs, NULL));
    OK(clGetDeviceInfo(subs[0], CL_DEVICE_PARTITION_TYPE, sizeof echo, echo, NULL));
    CHECK(memcmp(list, echo, sizeof echo) == 0);
    OK(clRetainDevice(subs[0]));
    EXPECT(2, number_of(subs[0], CL_DEVICE_REFERENCE_COUNT));
    OK(clReleaseDevice(subs[0]));

    OK(clCreateSubDevices(subs[1], LIST(CL_DEVICE_PARTITION_BY_COUNTS, 1, 0), 1, &inner, NULL));
    CHECK(number_of(inner, CL_DEVICE_PARENT_DEVICE) == (uintptr_t)subs[1]);
    check_confined(context, program, subs[0], 0, 1);
    check_confined(context, program, subs[1], 1, units - 1);
    check_confined(context, program, inner, 1, 1);
}

/* The context has the parent and a sub-device, and the program is built for the parent alone. */
static void check_inherited_build(void)
{
    cl_device_id both[] = {device, NULL};
    OK(clCreateSubDevices(device, LIST(CL_DEVICE_PARTITION_BY_COUNTS, 1, 0), 1, &both[1], NULL));
    cl_context whole = context;
    context = clCreateContext(NULL, 2, both, NULL, NULL, NULL);
    cl_program program = source_program("kernel void k(global int *out) { *out = VALUE; }");
    OK(clBuildProgram(program, 1, &device, "-DVALUE=5", NULL, NULL));

    cl_build_status status;
    OK(clGetProgramBuildInfo(program, both[1], CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                             NULL));
    EXPECT(CL_BUILD_SUCCESS, status);

    cl_command_queue before = queue;
    queue = clCreateCommandQueue(context, both[1], 0, NULL);
    EXPECT(5, kernel_result(clCreateKernel(program, "k", NULL)));
    OK(clBuildProgram(program, 1, &both[1], "-DVALUE=6", NULL, NULL));
    EXPECT(6, kernel_result(clCreateKernel(program, "k", NULL)));
    OK(clReleaseDevice(both[1]));
    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
    context = whole;
    queue = before;
}

static void check_affinity_domains(void)
{
    const cl_device_partition_property *next =
        LIST(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
    cl_ulong offered = number_of(device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN), total = 0;
    cl_device_id *subs = allocate(units * sizeof(cl_device_id));
    cl_uint count = 0;
    EXPECT(offered ? CL_SUCCESS : CL_INVALID_VALUE,
           clCreateSubDevices(device, next, units, subs, &count));
    for (cl_uint i = 0; i < count; i++) {
        cl_ulong used[3];
        OK(clGetDeviceInfo(subs[i], CL_DEVICE_PARTITION_TYPE, sizeof used, used, NULL));
        EXPECT(offered & -offered, used[1]);
        EXPECT(0, number_of(subs[i], CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & used[1]);
        total += number_of(subs[i], CL_DEVICE_MAX_COMPUTE_UNITS);
        OK(clReleaseDevice(subs[i]));
    }
    CHECK(!offered || (count > 1 && total == units));
    free(subs);
}

static void check_fission(cl_program program)
{
    clCreateSubDevicesEXT_fn divide =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateSubDevicesEXT");
    const cl_device_partition_property_ext names = CL_DEVICE_PARTITION_BY_NAMES_EXT;
    const cl_device_partition_property_ext end = CL_PARTITION_BY_NAMES_LIST_END_EXT;
    cl_device_id sub;
    cl_uint count;
    EXPECT(CL_INVALID_PARTITION_NAME_EXT,
           divide(device, FISSION_LIST(names, units, end), 1, &sub, NULL));
    EXPECT(CL_INVALID_PARTITION_COUNT_EXT,
           divide(device, FISSION_LIST(CL_DEVICE_PARTITION_BY_COUNTS_EXT, units + 1, 0), 1, &sub,
                  NULL));
    OK(divide(device, FISSION_LIST(names, units - 1, end), 1, &sub, NULL));
    check_confined(context, program, sub, units - 1, 1);

    OK(divide(device, FISSION_LIST(CL_DEVICE_PARTITION_EQUALLY_EXT, 1), 1, &sub, &count));
    EXPECT(units, count);
    EXPECT(CL_DEVICE_PARTITION_EQUALLY_EXT, number_of(sub, CL_DEVICE_PARTITION_STYLE_EXT));
    EXPECT(CL_DEVICE_PARTITION_EQUALLY, number_of(sub, CL_DEVICE_PARTITION_TYPE));
    check_confined(context, program, sub, 0, 1);
}

/* Each group waits for all the others, so every unit must have a thread. */
static void check_every_unit_works(void)
{
    cl_device_id sub;
    OK(clCreateSubDevices(device, LIST(CL_DEVICE_PARTITION_BY_COUNTS, units, 0), 1, &sub, NULL));
    cl_command_queue on = clCreateCommandQueue(context, sub, 0, NULL);
    cl_kernel meet = probe_kernel("meet");
    cl_mem arrivals = create_buffer(sizeof(cl_int), &(cl_int){0});
    set_buffer(meet, 0, arrivals);
    for (cl_uint round = 1; round <= 10; round++) {
        OK(clSetKernelArg(meet, 1, sizeof(cl_uint), &(cl_uint){round * units}));
        OK(clEnqueueNDRangeKernel(on, meet, 1, NULL, &(size_t){units}, &(size_t){1}, 0, NULL,
                                  NULL));
        OK(clFinish(on));
        usleep(round * 50);
    }
    OK(clReleaseMemObject(arrivals));
    OK(clReleaseKernel(meet));
    OK(clReleaseCommandQueue(on));
    OK(clReleaseDevice(sub));
}

void test_sub_device(void)
{
    int threads_before = count_entries("/proc/self/task");
    open_device();
    units = number_of(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    if (units < 2)
        skip("there is only one processor");
    cl_program program = probe_program(1);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));

    check_errors();
    check_counts(program);
    check_inherited_build();
    check_affinity_domains();
    check_fission(program);
    check_every_unit_works();
    OK(clReleaseProgram(program));

    /* The sub-devices' threads end with them. A sanitizer may have added one. */
    while (count_entries("/proc/self/task") > threads_before + (int)units + 1)
        usleep(1000);
}
