/* Adds two vectors with a kernel that ioc compiled beforehand.
 *
 * usage: vector-add [-platform=NAME] [BINARY]
 */
#include "samples/options.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 1000003,
    GROUP = 64
};

static float a[COUNT], b[COUNT], sum[COUNT];

static void add_on_device(const struct options *options)
{
    struct host host = host_open(options->platform, CL_DEVICE_TYPE_DEFAULT);
    cl_program program = options_load_program(options, &host);
    cl_kernel kernel = host_create_kernel(program, "vector_add");
    cl_mem buffers[] = {host_create_buffer(&host, sizeof sum, NULL),
                        host_create_buffer(&host, sizeof a, a),
                        host_create_buffer(&host, sizeof b, b)};
    cl_uint count = COUNT;

    for (cl_uint i = 0; i < 3; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]));
    CHECK(clSetKernelArg(kernel, 3, sizeof count, &count));

    /* The global size must be a multiple of the local size; the kernel ignores the excess. */
    size_t local = GROUP, global = (COUNT + local - 1) / local * local;
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    host_read_buffer(&host, buffers[0], sizeof sum, sum);

    for (int i = 0; i < 3; i++)
        CHECK(clReleaseMemObject(buffers[i]));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    host_close(&host);
}

int main(int argc, char **argv)
{
    struct options options =
        options_parse(argc, argv, (struct sample){"[BINARY]", 0, BINARY, SOURCE});
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)i * 0.37f;
        b[i] = 1000.0f / (float)(i + 1);
    }

    add_on_device(&options);

    for (int i = 0; i < COUNT; i++)
        if (sum[i] != a[i] + b[i])
            host_fail("element %d is %.9g, not %.9g", i, sum[i], a[i] + b[i]);
    printf("Added %d pairs of floats; every sum matches C.\n", COUNT);
    return EXIT_SUCCESS;
}
