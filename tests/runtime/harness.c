#include "tests/runtime/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
_Thread_local cl_int error;

void fail(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

void skip(const char *why)
{
    printf("skipped: %s\n", why);
    exit(SKIPPED);
}

void expect(int64_t expected, int64_t actual, const char *file, int line, const char *what)
{
    if (expected != actual) {
        (void)fprintf(stderr, "expected %" PRId64 ", got %" PRId64 "\n", expected, actual);
        fail(file, line, what);
    }
}

int run_suite(int argc, char **argv, const struct suite *suites, size_t count)
{
    for (size_t i = 0; argc == 2 && i < count; i++) {
        if (strcmp(argv[1], suites[i].name) == 0) {
            enter_test_folder();
            suites[i].run();
            return 0;
        }
    }
    (void)fprintf(stderr, "usage: %s SUITE\n", argv[0]);
    return 2;
}

void close_device(void)
{
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}

void open_device(void)
{
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OK(error);
    queue = create_queue(0);
}

uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*state >> 33);
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size + 1);
    CHECK(memory);
    return memory;
}

void *read_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    CHECK(file && stat(path, &status) == 0);
    *size = status.st_size;
    void *data = allocate(*size);
    CHECK(fread(data, 1, *size, file) == *size && fclose(file) == 0);
    return data;
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

void await_value(const atomic_int *value, int wanted)
{
    while (atomic_load(value) != wanted)
        usleep(200);
}

cl_command_queue create_queue(cl_command_queue_properties properties)
{
    cl_command_queue created = clCreateCommandQueue(context, device, properties, &error);
    OK(error);
    return created;
}

cl_mem create_buffer(size_t size, const void *contents)
{
    cl_mem buffer = clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0, size,
                                   (void *)contents, &error);
    OK(error);
    return buffer;
}

cl_mem create_part(cl_mem parent, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    OK(error);
    return part;
}

cl_event create_user_event(void)
{
    cl_event event = clCreateUserEvent(context, &error);
    OK(error);
    return event;
}

void release_events(const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        OK(clReleaseEvent(events[i]));
}

void read_buffer(cl_mem buffer, size_t size, void *contents)
{
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

cl_int status_of(cl_event event)
{
    cl_int status;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

cl_program load_binary(const void *binary, size_t size)
{
    cl_int status = 1;
    const unsigned char *bytes = binary;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, &status, &error);
    EXPECT(error, status);
    return program;
}

cl_program source_program(const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    OK(error);
    return program;
}

cl_kernel take_kernel(cl_program program, const char *options, const char *name)
{
    CHECK(program);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        char log[8192] = "";
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        (void)fputs(log, stderr);
    }
    OK(status);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OK(error);
    OK(clReleaseProgram(program));
    return kernel;
}

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
}

cl_int launch(cl_kernel kernel, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL,
                                  NULL);
}

cl_int kernel_result(cl_kernel kernel)
{
    cl_int result = -1;
    cl_mem buffer = create_buffer(sizeof result, &result);
    set_buffer(kernel, 0, buffer);
    OK(launch(kernel, 1, 1));
    read_buffer(buffer, sizeof result, &result);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    return result;
}
