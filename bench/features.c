/* Times command buffers, unified shared memory, float atomics, sub-groups, bit operations, pipes
 * and device-side enqueue, and checks each result. It passes over what the platform lacks.
 *
 *   bench-features [START-OF-PLATFORM-NAME]
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#undef CL_TARGET_OPENCL_VERSION

#include "samples/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ITEMS = 1 << 20,
    SMALL = 256,
    CHAIN = 1000,
    ROUNDS = 10
};

/* Revision 0.9.8's, which the headers may lack. */
typedef cl_int record_launch(cl_command_buffer_khr, cl_command_queue, const cl_properties *,
                             cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *,
                             cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, void *);

#define USE(name) name##_fn name = find_function(#name)
#define ID "get_global_id(0)"

static struct host host;
static cl_mem numbers;

static void *find_function(const char *name)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                          (void *)&platform, NULL));
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

static bool has_extension(const char *name)
{
    static char names[16384];
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_EXTENSIONS, sizeof names, names, NULL));
    return strstr(names, name);
}

static bool has(cl_device_info name)
{
    cl_ulong value = 0;
    return clGetDeviceInfo(host.device, name, sizeof value, &value, NULL) == CL_SUCCESS && value;
}

/* Its first argument is `numbers`, which it clears. */
static cl_kernel build(const char *source)
{
    cl_program program = clCreateProgramWithSource(host.context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    cl_kernel kernel = host_create_kernel(program, "k");
    CHECK(clReleaseProgram(program));
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&numbers));
    CHECK(clEnqueueFillBuffer(host.queue, numbers, &(cl_int){0}, sizeof(cl_int), 0,
                              ITEMS * sizeof(cl_int), 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    return kernel;
}

static void launch(cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

/* Prints the best round, if number 1 ends as `expected`. */
static void measure(const char *name, void (*run)(void *const *), void *const *objects,
                    cl_int expected)
{
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        run(objects);
        CHECK(clFinish(host.queue));
        double time = now() - start;
        best = round && best < time ? best : time;
    }
    cl_int got[2];
    host_read_buffer(&host, numbers, sizeof got, got);
    if (got[1] != expected)
        host_fail("%s: got %d, not %d", name, got[1], expected);
    printf("%-44s %10.1f us\n", name, best);
}

static void run_chain(void *const *kernel)
{
    for (int i = 0; i < CHAIN; i++)
        launch(*kernel, SMALL);
}

static void run_buffer(void *const *buffer)
{
    USE(clEnqueueCommandBufferKHR);
    CHECK(clEnqueueCommandBufferKHR(0, NULL, *buffer, 0, NULL, NULL));
}

/* The list ends with NULL. */
static void run_wide(void *const *kernels)
{
    for (; *kernels; kernels++)
        launch(*kernels, ITEMS);
}

static void run_single(void *const *kernel)
{
    launch(*kernel, 1);
}

static void run_allocations(void *const *kernel)
{
    USE(clSharedMemAllocINTEL);
    USE(clMemBlockingFreeINTEL);
    USE(clSetKernelArgMemPointerINTEL);
    for (int i = 0; i < CHAIN; i++) {
        cl_int *shared =
            clSharedMemAllocINTEL(host.context, host.device, NULL, SMALL * sizeof *shared, 0, NULL);
        shared[1] = 1;
        CHECK(clSetKernelArgMemPointerINTEL(*kernel, 1, shared));
        launch(*kernel, SMALL);
        CHECK(clFinish(host.queue));
        CHECK(clMemBlockingFreeINTEL(host.context, shared));
    }
}

static void time_command_buffer(const char *source)
{
    USE(clCreateCommandBufferKHR);
    USE(clFinalizeCommandBufferKHR);
    record_launch *record = find_function("clCommandNDRangeKernelKHR");
    cl_kernel kernel = build(source);
    cl_command_buffer_khr buffer = clCreateCommandBufferKHR(1, &host.queue, NULL, NULL);
    for (int i = 0; i < CHAIN; i++)
        CHECK(record(buffer, NULL, NULL, kernel, 1, NULL, &(size_t){SMALL}, NULL, 0, NULL, NULL,
                     NULL));
    CHECK(clFinalizeCommandBufferKHR(buffer));
    measure("1,000 small launches, replayed", run_buffer, (void *[]){buffer}, ROUNDS * CHAIN);
}

#define ADD_IN_SUB_GROUP(value)                                                                    \
    "__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global int *p) { p[" ID          \
    "] += " value "; }"

static void time_sub_groups(void)
{
    static const struct {
        const char *name, *source;
        cl_int added;
    } rows[] = {
        {"2^20 of intel_sub_group_shuffle_xor",
         ADD_IN_SUB_GROUP("intel_sub_group_shuffle_xor((int)" ID ", 2u)"), 3},
        {"2^20 of intel_sub_group_block_read",
         ADD_IN_SUB_GROUP("1 + intel_sub_group_block_read((global uint *)p + (" ID
                          " & -16)) / 1024"),
         1},
        {"2^20 of sub_group_reduce_add", ADD_IN_SUB_GROUP("sub_group_reduce_add((int)" ID ")"),
         120},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        measure(rows[i].name, run_wide, (void *[]){build(rows[i].source), NULL},
                ROUNDS * rows[i].added);
}

static void time_pipe(void)
{
    cl_kernel writer = build(
        "kernel void k(global int *p, write_only pipe int q) { int x = 3; write_pipe(q, &x); }");
    cl_kernel reader = build(
        "kernel void k(global int *p, read_only pipe int q) { int x = 0; read_pipe(q, &x); p[" ID
        "] += x; }");
    cl_mem pipe = clCreatePipe(host.context, 0, sizeof(cl_int), ITEMS, NULL, NULL);
    CHECK(clSetKernelArg(writer, 1, sizeof(cl_mem), (void *)&pipe));
    CHECK(clSetKernelArg(reader, 1, sizeof(cl_mem), (void *)&pipe));
    measure("2^20 packets through a pipe", run_wide, (void *[]){writer, reader, NULL}, ROUNDS * 3);
}

static void time_enqueue(void)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES,
                                        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                        0};
    cl_int status;
    clCreateCommandQueueWithProperties(host.context, host.device, list, &status);
    host_check(status, "creating a queue on the device");
    cl_kernel kernel = build("kernel void k(global int *p) { for (int i = 0; i < 100; i++) "
                             "enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, "
                             "ndrange_1D(256), ^{ p[i * 256 + " ID "]++; }); }");
    measure("100 small children", run_single, (void *[]){kernel}, ROUNDS);
}

int main(int argc, char **argv)
{
    static const char count[] = "kernel void k(global int *p) { p[" ID "]++; }";
    host = host_open(argc > 1 ? argv[1] : "ioc", CL_DEVICE_TYPE_CPU);
    numbers = host_create_buffer(&host, ITEMS * sizeof(cl_int), NULL);
    measure("1,000 small launches, enqueued", run_chain, (void *[]){build(count)}, ROUNDS * CHAIN);
    if (has_extension("cl_khr_command_buffer"))
        time_command_buffer(count);
    if (has_extension("cl_intel_unified_shared_memory"))
        measure("1,000 times: allocate USM, launch, free", run_allocations,
                (void *[]){build("kernel void k(global int *p, global int *q) { p[" ID "] += q[" ID
                                 "]; }")},
                ROUNDS * CHAIN);
    if (has_extension("cl_ext_float_atomics"))
        measure(
            "2^20 float atomic additions to one sum", run_wide,
            (void *[]){build("kernel void k(global atomic_float *p) { atomic_fetch_add_explicit(p "
                             "+ 1, 1.0f, memory_order_relaxed, memory_scope_device); }"),
                       NULL},
            0x4b200000 /* ROUNDS * ITEMS */);
    if (has_extension("cl_intel_subgroups"))
        time_sub_groups();
    if (has_extension("cl_khr_extended_bit_ops"))
        measure("2^20 of bit_reverse and bitfield_insert", run_wide,
                (void *[]){build("kernel void k(global int *p) { uint i = " ID
                                 "; p[i] += bitfield_insert(bit_reverse(i) >> 31, i, 4, i % 8); }"),
                           NULL},
                ROUNDS * 17);
    if (has(CL_DEVICE_PIPE_SUPPORT))
        time_pipe();
    if (has(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))
        time_enqueue();
    return 0;
}
