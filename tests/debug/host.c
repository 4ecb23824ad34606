/* Runs one kernel from source or a binary, and prints the launch's status and its buffers.
 *
 *   debug-host FILE OPTIONS KERNEL GLOBAL LOCAL ARGUMENT...
 *
 * GLOBAL and LOCAL are sizes such as 8 or 8,4. An argument is one of:
 *
 *   buffer:N     N ints, all 7             local:N     N bytes
 *   part:N       a sub-buffer of the last buffer: its first N ints
 *   linked:N     shared virtual memory that holds a pointer to N more ints
 *   null         no buffer                 words:A,B   a value made of 32-bit words
 *
 * The program is loaded twice, and each copy runs, if TWICE is set. If CROWDED is, a hundred
 * copies are loaded first.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITEMS = 16,
    MAX_PRINTED = 64,
    MAX_FILE = 4 << 20
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffers[MAX_ITEMS];
static size_t buffer_sizes[MAX_ITEMS], buffer_count;

static void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    (void)fprintf(stderr, "%s failed with %d\n", what, status);
    exit(1);
}

static void CL_CALLBACK notify(const char *message, const void *data, size_t size, void *user)
{
    (void)data, (void)size, (void)user;
    printf("callback: %s\n", message);
}

static cl_program build(const char *path, const char *options)
{
    static char text[MAX_FILE];
    FILE *file = fopen(path, "rb");
    check(!file, path);
    size_t size = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    cl_int status;
    cl_program program =
        strstr(path, ".cl")
            ? clCreateProgramWithSource(context, 1, &(const char *){text}, &size, &status)
            : clCreateProgramWithBinary(context, 1, &device, &size,
                                        &(const unsigned char *){(unsigned char *)text}, NULL,
                                        &status);
    check(status, "creating the program");
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    check(status, text);
    return program;
}

static cl_uint read_numbers(const char *text, size_t numbers[MAX_ITEMS])
{
    cl_uint count = 0;
    for (char *rest; *text && count < MAX_ITEMS; text = rest + (*rest == ','))
        numbers[count++] = strtoul(text, &rest, 0);
    return count;
}

static cl_mem make_buffer(size_t size)
{
    cl_mem buffer = clCreateBuffer(context, 0, size, NULL, NULL);
    check(clEnqueueFillBuffer(queue, buffer, &(cl_int){7}, sizeof(cl_int), 0, size, 0, NULL, NULL),
          "filling");
    buffer_sizes[buffer_count] = size;
    return buffers[buffer_count++] = buffer;
}

static bool is_kind(const char *argument, const char *kind)
{
    return strncmp(argument, kind, strlen(kind)) == 0;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const char *argument)
{
    size_t numbers[MAX_ITEMS] = {0};
    const char *colon = strchr(argument, ':');
    cl_uint count = colon ? read_numbers(colon + 1, numbers) : 0, words[MAX_ITEMS];
    size_t size = numbers[0] * sizeof(cl_int);
    if (is_kind(argument, "local"))
        return clSetKernelArg(kernel, index, numbers[0], NULL);
    if (is_kind(argument, "words")) {
        for (cl_uint i = 0; i < count; i++)
            words[i] = (cl_uint)numbers[i];
        return clSetKernelArg(kernel, index, count * sizeof(cl_uint), words);
    }
    if (is_kind(argument, "linked")) {
        void **link = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *link, 0);
        *link = clSVMAlloc(context, 0, size, 0);
        return clSetKernelArgSVMPointer(kernel, index, link);
    }
    cl_mem buffer = is_kind(argument, "buffer") ? make_buffer(size) : NULL;
    if (is_kind(argument, "part"))
        buffer = clCreateSubBuffer(buffers[buffer_count - 1], 0, CL_BUFFER_CREATE_TYPE_REGION,
                                   &(cl_buffer_region){0, size}, NULL);
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

static void print_buffers(void)
{
    for (size_t b = 0; b < buffer_count; b++) {
        cl_int values[MAX_PRINTED];
        size_t size = buffer_sizes[b] < sizeof values ? buffer_sizes[b] : sizeof values;
        check(clEnqueueReadBuffer(queue, buffers[b], CL_TRUE, 0, size, values, 0, NULL, NULL),
              "reading");
        printf("buffer:");
        for (size_t i = 0; i < size / sizeof(cl_int); i++)
            printf(" %d", values[i]);
        printf("\n");
    }
    buffer_count = 0;
}

static void run(int argc, char **argv)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(build(argv[1], argv[2]), argv[3], &status);
    check(status, argv[3]);
    for (int i = 6; i < argc; i++)
        check(set_argument(kernel, (cl_uint)i - 6, argv[i]), argv[i]);
    size_t global[MAX_ITEMS], local[MAX_ITEMS];
    read_numbers(argv[5], local);
    cl_event event;
    check(clEnqueueNDRangeKernel(queue, kernel, read_numbers(argv[4], global), NULL, global, local,
                                 0, NULL, &event),
          "launching");
    clFinish(queue);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    printf("status: %d\n", status);
    print_buffers();
}

int main(int argc, char **argv)
{
    check(argc < 6 || argc > MAX_ITEMS, "reading the command line");
    check(setvbuf(stdout, NULL, _IOLBF, 0), "buffering");
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL), "finding the platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "finding the device");
    context = clCreateContext(NULL, 1, &device, notify, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    for (int i = getenv("CROWDED") ? 100 : 0; i > 0; i--)
        build(argv[1], argv[2]);
    run(argc, argv);
    if (getenv("TWICE"))
        run(argc, argv);
    return 0;
}
