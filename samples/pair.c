#include "samples/pair.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_SKIP = 77
};

/* Returns NULL if the CPU takes the binary and the GPU does not. */
static cl_program load_binary(cl_context context, const cl_device_id devices[2], const char *path)
{
    size_t size = 0;
    cl_int status = CL_SUCCESS, each[2] = {CL_SUCCESS, CL_SUCCESS};
    unsigned char *binary = host_read_file(path, &size);
    const unsigned char *binaries[] = {binary, binary};
    cl_program program = clCreateProgramWithBinary(context, 2, devices, (size_t[]){size, size},
                                                   binaries, each, &status);
    free(binary);
    if (each[0] == CL_INVALID_BINARY || size == 0)
        host_fail("%s is not a program binary for this CPU", path);
    if (each[1] != CL_INVALID_BINARY)
        host_check(status, "clCreateProgramWithBinary");
    return program;
}

static void join(struct pair *pair, struct host *host, cl_context context, const char *path)
{
    cl_int status = CL_SUCCESS;
    cl_uint bits = 0;
    host->context = context;
    host->queue = clCreateCommandQueue(context, host->device, CL_QUEUE_PROFILING_ENABLE, &status);
    host_check(status, "clCreateCommandQueue");
    host_build(host, pair->program, path);

    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_NAME, sizeof host->device_name, host->device_name,
                          NULL));
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    if (bits / 8 > pair->alignment)
        pair->alignment = bits / 8;
}

struct pair pair_open(const struct options *options)
{
    struct pair pair = {0};
    host_need_device(&pair.cpu, options->platform, CL_DEVICE_TYPE_CPU);
    if (!host_find_device(&pair.gpu, pair.cpu.platform_name, CL_DEVICE_TYPE_GPU)) {
        printf("Skipped: the platform \"%s\" has no GPU. Those of ioc are the drivers in "
               "/etc/OpenCL/vendors, or in IOC_GPU_VENDORS if set.\n",
               pair.cpu.platform_name);
        exit(EXIT_SKIP);
    }

    cl_int status = CL_SUCCESS;
    const cl_device_id devices[] = {pair.cpu.device, pair.gpu.device};
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, &status);
    host_check(status, "clCreateContext");
    const char *path = options->binary;
    pair.program = path ? load_binary(context, devices, path) : NULL;
    if (!pair.program) {
        if (path)
            printf("%s has no code for this GPU.\n", path);
        path = options->source;
        pair.program = host_read_source(context, path);
    }
    join(&pair, &pair.cpu, context, path);
    join(&pair, &pair.gpu, context, path);
    printf("Running %s on %s and %s.\n", path, pair.cpu.device_name, pair.gpu.device_name);
    return pair;
}

void pair_close(const struct pair *pair)
{
    CHECK(clReleaseProgram(pair->program));
    CHECK(clReleaseCommandQueue(pair->gpu.queue));
    host_close(&pair->cpu);
}

cl_mem pair_create_part(cl_mem buffer, size_t origin, size_t size)
{
    cl_int status = CL_SUCCESS;
    cl_buffer_region region = {origin, size};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    host_check(status, "clCreateSubBuffer");
    return part;
}
