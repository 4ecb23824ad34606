/* How the CPU device calls a kernel. */
#include "tests/runtime/harness.h"
#include "tests/runtime/probe.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>
#include <xmmintrin.h>

static const uint32_t wide[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static const uint16_t odd[3] = {9, 10, 11};

static cl_uint compute_units(void)
{
    cl_uint count;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    return count;
}

static cl_kernel report_kernel(void)
{
    cl_kernel kernel = probe_kernel("report");
    OK(clSetKernelArg(kernel, 1, 1, &(cl_uchar){200}));
    OK(clSetKernelArg(kernel, 2, 129, NULL));
    OK(clSetKernelArg(kernel, 3, sizeof wide, wide));
    OK(clSetKernelArg(kernel, 4, sizeof odd, odd));
    OK(clSetKernelArg(kernel, 5, 1000, NULL));
    return kernel;
}

static struct report get_report(size_t buffer_size, cl_uint dimensions, const size_t *offset,
                                const size_t *global, const size_t *local)
{
    cl_kernel kernel = report_kernel();
    cl_mem buffer = create_buffer(buffer_size, NULL);
    set_buffer(kernel, 0, buffer);
    OK(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, NULL));
    OK(clSetKernelArg(kernel, 1, 1, &(cl_uchar){0})); /* too late to count */

    struct report report;
    read_buffer(buffer, sizeof report, &report);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    return report;
}

static void check_call(void)
{
    unsigned usual = _mm_getcsr(), unusual = 0xffc0; /* towards zero, and no denormals */
    _mm_setcsr(unusual);
    struct report report =
        get_report(PROBE_BUFFER_LIMIT, 2, (size_t[]){5, 6}, (size_t[]){12, 10}, (size_t[]){4, 5});
    EXPECT(unusual, _mm_getcsr());
    _mm_setcsr(usual);
    EXPECT(0x1f80, report.mxcsr & ~0x3fU);

    const struct cpu_launch shape = {.work_dim = 2,
                                     .global_offset = {5, 6, 0},
                                     .global_size = {12, 10, 1},
                                     .local_size = {4, 5, 1},
                                     .group_count = {3, 2, 1},
                                     .whole_group_count = {3, 2, 1},
                                     .enqueued_size = {4, 5, 1},
                                     .workspace_size = report.launch.workspace_size};
    CHECK(memcmp(&report.launch, &shape, sizeof shape) == 0);
    CHECK(report.used_vector_entry && report.misalignment == 0 && report.args.small == 200);
    CHECK(memcmp(report.args.wide, wide, sizeof wide) == 0);
    CHECK(memcmp(report.args.odd, odd, sizeof odd) == 0);

    uint64_t first = report.args.first_local, second = report.args.second_local;
    CHECK(first % CPU_ALIGNMENT == 0 && second % CPU_ALIGNMENT == 0);
    CHECK(first >= PROBE_STATIC_LOCAL && second >= first + 129);
    CHECK(report.local_to_scratch >= second + 1000);
}

static void check_entry_choice(void)
{
    size_t global[] = {4, 4}, offset[] = {0, CPU_VECTOR_ID_LIMIT - 4};
    CHECK(get_report(PROBE_BUFFER_LIMIT, 2, offset, global, NULL).used_vector_entry);
    CHECK(!get_report(PROBE_BUFFER_LIMIT + 1, 2, offset, global, NULL).used_vector_entry);
    offset[1]++;
    CHECK(!get_report(PROBE_BUFFER_LIMIT, 2, offset, global, NULL).used_vector_entry);
}

static void check_chosen_sizes(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        size_t global[3];
        for (int i = 0; i < 3; i++)
            global[i] = 1 + next_random(&seed) % (i == round % 3 ? 3000 : 12);
        struct cpu_launch shape = get_report(1024, 3, NULL, global, NULL).launch;
        for (int i = 0; i < 3; i++)
            CHECK(shape.local_size[i] * shape.group_count[i] == global[i]);
        CHECK(shape.local_size[0] * shape.local_size[1] * shape.local_size[2] <= 256);
    }
    size_t global = (size_t)100000 * PROBE_STEP * compute_units();
    struct cpu_launch shape = get_report(1024, 1, NULL, &global, NULL).launch;
    CHECK(shape.local_size[0] % PROBE_STEP == 0 && shape.local_size[0] > PROBE_STEP);
}

static void check_each_group_runs_once(void)
{
    enum {
        MOST = 5000
    };
    static cl_int expected[MOST], actual[MOST];
    cl_mem buffer = create_buffer(sizeof expected, expected);
    cl_kernel kernel = probe_kernel("add");
    set_buffer(kernel, 0, buffer);
    uint64_t seed = 2;
    for (cl_int round = 1; round <= 2000; round++) {
        size_t groups = 1 + next_random(&seed) % (round % 2 ? MOST : 20);
        OK(clSetKernelArg(kernel, 1, sizeof round, &round));
        OK(launch(kernel, groups * 3, 3));
        for (size_t i = 0; i < groups; i++)
            expected[i] += round;
        if (next_random(&seed) % 4 == 0)
            OK(clFinish(queue));
    }
    read_buffer(buffer, sizeof actual, actual);
    CHECK(memcmp(actual, expected, sizeof actual) == 0);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

static void check_fused_chunks(void)
{
    const size_t local = 6, groups = (size_t)4001 * compute_units();
    cl_int *lengths = allocate(groups * sizeof *lengths);
    cl_mem buffer = create_buffer(groups * sizeof *lengths, lengths);
    cl_kernel kernel = probe_kernel("fused");
    set_buffer(kernel, 0, buffer);
    OK(launch(kernel, groups * local, local));
    read_buffer(buffer, groups * sizeof *lengths, lengths);
    size_t first = 0;
    for (; first < groups; first += lengths[first])
        CHECK(lengths[first] > 0 && first * local % PROBE_STEP == 0);
    CHECK(first == groups);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    free(lengths);
}

/* No group ends until all have begun, so this needs a thread for each processor, whether or not
 * the application lends its own. */
static void check_every_processor_works(void)
{
    atomic_int arrivals;
    cl_int units = (cl_int)compute_units();
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, &arrivals, &error);
    cl_kernel kernel = probe_kernel("meet");
    set_buffer(kernel, 0, buffer);
    OK(clSetKernelArg(kernel, 1, sizeof units, &units));
    for (useconds_t round = 0; round < 60; round++) {
        atomic_store(&arrivals, 0);
        usleep(round * 20);
        OK(launch(kernel, units, 1));
        if (round % 2)
            await_value(&arrivals, units);
        OK(clFinish(queue));
        EXPECT(units, arrivals);
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

static void check_memory_limits(void)
{
    cl_int result = 0;
    cl_mem buffer = create_buffer(1024, NULL);
    cl_kernel kernel = probe_kernel("hungry");
    set_buffer(kernel, 0, buffer);
    for (size_t size = 1; size <= 256; size *= 16) {
        OK(launch(kernel, size, size));
        read_buffer(buffer, sizeof result, &result);
        EXPECT(7, result);
    }
    OK(clReleaseKernel(kernel));

    cl_ulong limit;
    OK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL));
    kernel = report_kernel();
    set_buffer(kernel, 0, buffer);
    OK(clSetKernelArg(kernel, 2, limit - PROBE_STATIC_LOCAL - 1000, NULL));
    OK(launch(kernel, 1, 1));
    OK(clSetKernelArg(kernel, 5, 1001, NULL));
    EXPECT(CL_OUT_OF_RESOURCES, launch(kernel, 1, 1));
    OK(clSetKernelArg(kernel, 5, SIZE_MAX, NULL));
    EXPECT(CL_OUT_OF_RESOURCES, launch(kernel, 1, 1));
    OK(clFinish(queue));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

/* Adds up how often the runtime's threads have gone to sleep. Returns -1 if one is awake. */
static long count_sleeps(void)
{
    long total = 0;
    DIR *threads = opendir("/proc/self/task");
    CHECK(threads);
    for (const struct dirent *entry; total >= 0 && (entry = readdir(threads));) {
        char path[300], text[4096] = "";
        (void)snprintf(path, sizeof path, "/proc/self/task/%s/status", entry->d_name);
        FILE *file = fopen(path, "r");
        if (!file)
            continue;
        CHECK(fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
        const char *label = "\nvoluntary_ctxt_switches:", *count = strstr(text, label);
        if (strstr(text, "Name:\tioc-") && count)
            total =
                strstr(text, "State:\tS") ? total + strtol(count + strlen(label), NULL, 10) : -1;
    }
    closedir(threads);
    return total;
}

/* Threads that spin or poll when idle never let this end. */
static void check_threads_come_to_rest(void)
{
    for (long before = -1, now = -1; now <= 0 || now != before; now = count_sleeps()) {
        before = now;
        usleep(50000);
    }
}

/* Windows runs these too, so they read nothing in /proc. */
static void test_launches(void)
{
    open_device();
    check_call();
    check_entry_choice();
    check_chosen_sizes();
    check_each_group_runs_once();
    check_fused_chunks();
    check_every_processor_works();
    check_memory_limits();
}

void test_launch(void)
{
    test_launches();
    check_threads_come_to_rest();
}

void test_one_core(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    test_launch();
    EXPECT(1, compute_units());
    close_device();
    test_event();
}
