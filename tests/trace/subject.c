/* A program to be traced: subject SCENE [COUNT]. What it prints must not depend on the tracer. */
#include "runtime-loader/base/opencl.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(call) check(call, #call)

enum {
    SIDE = 64,
    ITEMS = SIDE * SIDE,
    THREADS = 4
};

static const char *source =
    "// </script><!-- \"\\ \xff\xc3 \xc3\xa9 <img src=x onerror=alert(1)>\n"
    "kernel void ramp(global float *out, float scale, int2 shift)\n"
    "{ out[get_global_id(0)] = get_global_id(0) * scale + shift.y; }\n"
    "kernel void wild(global int *out) { *(volatile global int *)((size_t)out & 8) = 1; }\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;
static long count;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s: %d\n", what, status);
        exit(1);
    }
}

static void find_device(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
}

static void set_up(void)
{
    find_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info -w", NULL, NULL));
    kernel = clCreateKernel(program, "ramp", NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                            ITEMS * sizeof(float), NULL, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof(float), &(float){0.5F}));
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_int2), &(cl_int2){{-1, 3}}));
}

static void tear_down(void)
{
    CHECK(clFinish(queue));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
}

static void launch(cl_kernel which, size_t items, const cl_event *after, cl_event *event)
{
    CHECK(clEnqueueNDRangeKernel(queue, which, 1, NULL, &items, NULL, after ? 1 : 0, after, event));
}

static void print_event(cl_event event)
{
    cl_uint references = 0;
    cl_ulong time = 0;

    CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL));
    cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    printf("event: %u references, times %d %d\n", references, status, time != 0);
}

/* Prints all that could give the tracer away. The first launch waits for the host. */
static void scene_work(void)
{
    static float values[ITEMS];
    cl_command_queue_properties properties;
    cl_uint platforms;
    cl_event event;

    set_up();
    CHECK(clGetPlatformIDs(0, NULL, &platforms));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    printf("%u platforms, queue properties %lu\n", platforms, properties);

    cl_event gate = clCreateUserEvent(context, NULL);
    launch(kernel, ITEMS, &gate, &event);
    if (count)
        print_event(event);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &event));
    printf("times: %d\n",
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, &(size_t){0}));
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(gate));

    CHECK(clEnqueueFillBuffer(queue, buffer, &(float){-7}, 4, 8, 4, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    printf("%g %g %g\n", values[1], values[2], values[ITEMS - 1]);
    tear_down();
}

static void scene_properties(void)
{
    static const cl_queue_properties lists[][3] = {
        {0}, {CL_QUEUE_PROPERTIES, 0}, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}, {1, 1}};

    set_up();
    for (int i = -1; i < 4; i++) {
        cl_queue_properties seen[8] = {0};
        size_t size = 0;
        cl_int status;
        cl_event event;
        cl_command_queue made =
            clCreateCommandQueueWithProperties(context, device, i < 0 ? NULL : lists[i], &status);

        printf("created: %d\n", status);
        if (!made)
            continue;
        CHECK(clGetCommandQueueInfo(made, CL_QUEUE_PROPERTIES_ARRAY, sizeof seen, seen, &size));
        CHECK(clEnqueueMarkerWithWaitList(made, 0, NULL, &event));
        CHECK(clFinish(made));
        status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &seen[7], NULL);
        printf("%zu bytes: %lu %lu, times %d\n", size, seen[0], seen[1], status);
        CHECK(clReleaseEvent(event));
        CHECK(clReleaseCommandQueue(made));
    }
    tear_down();
}

static void scene_image(void)
{
    static cl_uchar4 pixels[SIDE][SIDE];
    const size_t origin[3] = {0}, region[3] = {SIDE, SIDE, 1};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, SIDE, .image_height = SIDE};

    set_up();
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            pixels[y][x] = (cl_uchar4){{4 * x, 4 * y, 200, 255}};
    cl_mem image = clCreateImage(context, CL_MEM_HOST_WRITE_ONLY,
                                 &(cl_image_format){CL_BGRA, CL_UNORM_INT8}, &shape, NULL, NULL);
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    CHECK(clReleaseMemObject(image));
    tear_down();
}

/* Objects made from host data, for kernels whose types are in the source alone. */
static void scene_host_data(void)
{
    static const char *typed =
        "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
        "#define OUT(type) global type *restrict\ntypedef struct { int a; float b; } pair;\n"
        "kernel void scale(OUT(real) a, global int *n, global pair *p)\n"
        "{ a[get_global_id(0)] *= 4; n[7] = n[4000] = -1; }\n"
        "kernel void scale_more(void) {}\n";
    static double reals[ITEMS];
    static int counts[ITEMS];
    cl_uchar rows[2][3][8] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D,  2, 2, 2, .image_row_pitch = 8,
                                 .image_slice_pitch = 24};

    set_up();
    for (int i = 0; i < ITEMS; i++)
        reals[i] = i / 3.0, counts[i] = i;
    cl_mem given[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof reals, reals, NULL),
                      clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof counts, counts, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, &counts[255], NULL)};
    clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT8}, &shape,
                  rows, NULL);
    cl_program other = clCreateProgramWithSource(context, 1, &typed, NULL, NULL);
    CHECK(clBuildProgram(other, 0, NULL, "-D WIDE", NULL, NULL));
    cl_kernel scale = clCreateKernel(other, "scale", NULL);
    for (int i = 0; i < 3; i++)
        CHECK(clSetKernelArg(scale, i, sizeof(cl_mem), (void *)&given[i]));
    launch(scale, ITEMS, NULL, NULL);
    launch(clCreateKernel(other, "scale_more", NULL), 1, NULL, NULL);
    tear_down();
}

static void free_pointers(cl_command_queue unused, cl_uint number, void **pointers, void *owner)
{
    (void)unused;
    for (cl_uint i = 0; i < number; i++)
        clSVMFree(owner, pointers[i]);
}

/* Frees in each of the three ways, and leaks the fourth. */
static void scene_svm(void)
{
    void *pointers[4];

    set_up();
    for (int i = 0; i < 4; i++)
        pointers[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(float), 0);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, pointers[3]));
    launch(kernel, 1, NULL, NULL);
    clSVMFree(context, pointers[0]);
    CHECK(clEnqueueSVMFree(queue, 1, &pointers[1], NULL, NULL, 0, NULL, NULL));
    CHECK(clEnqueueSVMFree(queue, 1, &pointers[2], free_pointers, context, 0, NULL, NULL));
    tear_down();
}

static void scene_failed_command(void)
{
    cl_event event;

    set_up();
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(kernel, ITEMS, &gate, &event);
    CHECK(clSetUserEventStatus(gate, -1));
    printf("%d\n", clWaitForEvents(1, &event));
}

static void scene_problems(void)
{
    const void *nowhere = (void *)0x123456789000; /* NOLINT(performance-no-int-to-ptr) */

    set_up();
    printf("%d\n", clCreateKernel(program, "</script>\xff", NULL) != NULL);
    printf("%d\n", clEnqueueNDRangeKernel(NULL, kernel, -1, nowhere, nowhere, nowhere, -1,
                                          (const cl_event *)nowhere, NULL));
    printf("%d\n", clEnqueueMarker(NULL, NULL));
    CHECK(clRetainKernel(kernel));

    /* A sub-buffer keeps its parent in being, so using the parent does no harm. */
    cl_mem parent = clCreateBuffer(context, 0, 256, NULL, NULL);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 128}, NULL);
    CHECK(clReleaseMemObject(parent));
    clGetMemObjectInfo(parent, CL_MEM_SIZE, 0, NULL, &(size_t){0});
    /* This is proper: the driver has handed it out again. */
    CHECK(clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&parent,
                             NULL));
    clGetMemObjectInfo(parent, CL_MEM_SIZE, 0, NULL, &(size_t){0});
    CHECK(clReleaseMemObject(part));
    tear_down();
    exit(7);
}

static void scene_kill(void)
{
    set_up();
    launch(kernel, ITEMS, NULL, NULL);
    CHECK(clFinish(queue));
    if (count)
        kill(getppid(), SIGKILL);
    raise(SIGKILL);
}

static void scene_crash(void)
{
    set_up();
    cl_kernel wild = clCreateKernel(program, "wild", NULL);
    CHECK(clSetKernelArg(wild, 0, sizeof(cl_mem), (void *)&buffer));
    launch(kernel, ITEMS, NULL, NULL);
    launch(wild, 1, NULL, NULL);
    tear_down();
}

static void scene_sleep(void)
{
    find_device();
    puts("ready");
    fflush(stdout);
    pause();
}

static void query(void)
{
    cl_uint units;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
}

static void set_argument(void)
{
    clSetKernelArg(kernel, 1, sizeof(float), &(float){2});
}

static void enqueue(void)
{
    launch(kernel, 1, NULL, NULL);
}

static void *launch_many(void *unused)
{
    for (long i = 0; i < count; i++) {
        cl_event event;
        launch(kernel, 1, NULL, &event);
        if (i % 7 == 0)
            CHECK(clWaitForEvents(1, &event));
        CHECK(clReleaseEvent(event));
    }
    return unused;
}

static void scene_threads(void)
{
    pthread_t threads[THREADS];

    set_up();
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, launch_many, NULL);
    if (fork() == 0) {
        for (long i = 0; i < count; i++)
            query();
        _exit(0);
    }
    wait(NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    tear_down();
}

static void scene_queries(void)
{
    find_device();
    for (long i = 0; i < count; i++)
        query();
}

/* Includes the time to finish what was enqueued. */
static void measure(const char *name, void (*action)(void))
{
    struct timespec start, end;

    action();
    CHECK(clFinish(queue));
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < count; i++)
        action();
    CHECK(clFinish(queue));
    clock_gettime(CLOCK_MONOTONIC, &end);
    long nanoseconds = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    printf("%s %ld\n", name, nanoseconds / count);
}

static void scene_measure(void)
{
    set_up();
    measure("clGetDeviceInfo", query);
    measure("clSetKernelArg", set_argument);
    measure("clEnqueueNDRangeKernel", enqueue);
    tear_down();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {
        {"svm", scene_svm},
        {"failed-command", scene_failed_command},
        {"work", scene_work},
        {"properties", scene_properties},
        {"image", scene_image},
        {"problems", scene_problems},
        {"kill", scene_kill},
        {"crash", scene_crash},
        {"sleep", scene_sleep},
        {"threads", scene_threads},
        {"queries", scene_queries},
        {"measure", scene_measure},
        {"host-data", scene_host_data},
    };

    count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].run();
            return 0;
        }
    }
    fputs("usage: subject SCENE [COUNT]\n", stderr);
    return 2;
}
