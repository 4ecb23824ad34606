#include "samples/host.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_PLATFORMS = 32
};

void host_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(EXIT_FAILURE);
}

void host_check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        host_fail("OpenCL error %d from %s", status, what);
}

void *host_allocate(size_t size)
{
    void *memory = calloc(size ? size : 1, 1);
    if (!memory)
        host_fail("out of memory for %zu bytes", size);
    return memory;
}

void *host_read_file(const char *path, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0)
        host_fail("cannot open %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        host_fail("%s is not a regular file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        host_fail("cannot open %s: %s", path, strerror(errno));

    *size = (size_t)status.st_size;
    void *bytes = host_allocate(*size);
    if (fread(bytes, 1, *size, file) != *size)
        host_fail("cannot read all of %s", path);
    fclose(file);
    return bytes;
}

bool host_find_device(struct host *host, const char *prefix, cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return false;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof host->platform_name,
                                host->platform_name, NULL));
        if (strncmp(host->platform_name, prefix, strlen(prefix)) == 0 &&
            clGetDeviceIDs(platforms[i], type, 1, &host->device, NULL) == CL_SUCCESS)
            return true;
    }
    return false;
}

void host_need_device(struct host *host, const char *prefix, cl_device_type type)
{
    const char *kind = type == CL_DEVICE_TYPE_CPU ? "CPU " : "";
    if (!host_find_device(host, prefix, type))
        host_fail("no OpenCL platform named \"%s...\" has a %sdevice; OCL_ICD_VENDORS must name "
                  "the folder that holds its .icd file",
                  prefix, type == CL_DEVICE_TYPE_GPU ? "GPU " : kind);
}

struct host host_open(const char *platform_prefix, cl_device_type type)
{
    struct host host = {0};
    cl_int status = CL_SUCCESS;

    host_need_device(&host, platform_prefix, type);
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_NAME, sizeof host.device_name, host.device_name,
                          NULL));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &status);
    host_check(status, "clCreateContext");
    host.queue = clCreateCommandQueue(host.context, host.device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    return host;
}

void host_close(const struct host *host)
{
    CHECK(clReleaseCommandQueue(host->queue));
    CHECK(clReleaseContext(host->context));
}

cl_program host_load_binary(const struct host *host, const char *path)
{
    size_t size = 0;
    cl_int status = CL_SUCCESS;
    unsigned char *binary = host_read_file(path, &size);
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(host->context, 1, &host->device, &size, binaries, NULL, &status);

    free(binary);
    if (status == CL_INVALID_BINARY || size == 0)
        host_fail("%s is not a program binary for this device", path);
    host_check(status, "clCreateProgramWithBinary");
    host_build(host, program, path); /* OpenCL asks for this even of a finished binary */
    return program;
}

cl_program host_read_source(cl_context context, const char *path)
{
    size_t size = 0;
    cl_int status = CL_SUCCESS;
    char *source = host_read_file(path, &size);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char *[]){source}, &size, &status);
    free(source);
    host_check(status, "clCreateProgramWithSource");
    return program;
}

void host_build(const struct host *host, cl_program program, const char *path)
{
    cl_int status = clBuildProgram(program, 1, &host->device, "", NULL, NULL);
    if (status == CL_SUCCESS)
        return;

    size_t size = 0;
    CHECK(clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = host_allocate(size + 1);
    CHECK(clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    host_fail("cannot build %s: OpenCL error %d\n%s", path, status, log);
}

cl_kernel host_create_kernel(cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    if (status == CL_INVALID_KERNEL_NAME)
        host_fail("the program has no kernel named %s", name);
    host_check(status, "clCreateKernel");
    return kernel;
}

cl_mem host_create_buffer(const struct host *host, size_t size, void *contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(host->context, flags, size, contents, &status);
    host_check(status, "clCreateBuffer");
    return buffer;
}

void host_read_buffer(const struct host *host, cl_mem buffer, size_t size, void *contents)
{
    CHECK(clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}
