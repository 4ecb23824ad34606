/* Runs a kernel that the build compiled and embedded, so the program needs no file and no compiler.
 *
 * usage: saxpy [-platform=NAME]
 */
#include "factor.h"
#include "saxpy_ir.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 1000,
    MAX_PLATFORMS = 32
};

static void check(cl_int status, const char *step)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "saxpy: cannot %s: OpenCL error %d\n", step, status);
    exit(EXIT_FAILURE);
}

static cl_device_id find_device(const char *wanted)
{
    cl_platform_id platforms[MAX_PLATFORMS] = {0};
    cl_device_id device = NULL;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL);
    for (int i = 0; i < MAX_PLATFORMS && platforms[i] && !device; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted) == name)
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    }
    if (!device)
        fprintf(stderr, "saxpy: no platform is named \"%s...\"; see OCL_ICD_VENDORS\n", wanted);
    return device;
}

static cl_kernel load_kernel(cl_context context, cl_device_id device)
{
    cl_int status = CL_SUCCESS;
    const unsigned char *binary = ioc_saxpy_ir;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &ioc_saxpy_ir_size, &binary, NULL, &status);
    check(status, "load the binary");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "create the kernel");
    clReleaseProgram(program);
    return kernel;
}

static void run(cl_device_id device, float *y, float *x)
{
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "create a queue");
    cl_kernel kernel = load_kernel(context, device);

    size_t count = COUNT, size = count * sizeof(float);
    cl_mem buffers[2];
    for (cl_uint i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, i ? x : y, &status);
        check(status, "create a buffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]), "set an argument");
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, size, y, 0, NULL, NULL), "read");

    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv)
{
    static const char flag[] = "-platform=";
    if (argc > 2 || (argc == 2 && strncmp(argv[1], flag, strlen(flag)) != 0)) {
        fputs("usage: saxpy [-platform=NAME]\n", stderr);
        return EXIT_FAILURE;
    }
    cl_device_id device = find_device(argc == 2 ? argv[1] + strlen(flag) : "ioc");
    if (!device)
        return EXIT_FAILURE;

    float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    run(device, y, x);
    for (int i = 0; i < COUNT; i++) {
        if (y[i] != FACTOR * x[i] + 1) {
            fprintf(stderr, "saxpy: element %d is %g, not %g\n", i, y[i], FACTOR * x[i] + 1);
            return EXIT_FAILURE;
        }
    }
    printf("Computed %g * x + y for %d elements; every one matches C.\n", FACTOR, COUNT);
    return EXIT_SUCCESS;
}
