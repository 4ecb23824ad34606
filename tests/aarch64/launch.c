/* Runs one kernel of a program binary, and writes its buffers back to their files.
 *
 *   launch                 prints some facts about the device
 *   launch BINARY KERNEL OFFSET GLOBAL LOCAL ARGUMENT...
 *
 * OFFSET, GLOBAL and LOCAL have a number for each dimension, such as "8 4". An ARGUMENT is
 * value=FILE, buffer=FILE or image=FILE, which is a 2D image with one row of RGBA bytes.
 *
 * The host rounds upwards meanwhile. The kernel must neither follow that nor change it.
 */
#include "samples/host.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ARGUMENT = 6,
    MAX_ARGUMENTS = 64
};

struct argument {
    const char *path;
    void *bytes;
    size_t size;
    cl_mem buffer, image;
};

static void describe(const struct host *host)
{
    char name[128], vendor[128];
    cl_uint floats = 0;
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_VENDOR, sizeof vendor, vendor, NULL));
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof floats, &floats,
                          NULL));
    printf("%s\n%s\n%u\n", name, vendor, floats);
}

static void print_error(const char *message, const void *details, size_t size, void *data)
{
    (void)details, (void)size, (void)data;
    (void)fprintf(stderr, "%s\n", message);
}

static struct host open_host(void)
{
    struct host host = {0};
    cl_int status = CL_SUCCESS;
    host_need_device(&host, "ioc", CL_DEVICE_TYPE_CPU);
    host.context = clCreateContext(NULL, 1, &host.device, print_error, NULL, &status);
    host_check(status, "clCreateContext");
    host.queue = clCreateCommandQueue(host.context, host.device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    return host;
}

static cl_uint read_sizes(char *text, size_t sizes[3])
{
    cl_uint count = 0;
    while (*text && count < 3)
        sizes[count++] = strtoull(text, &text, 10);
    return count;
}

static cl_mem create_image(const struct host *host, const struct argument *argument)
{
    cl_int status = CL_SUCCESS;
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = argument->size / 4, .image_height = 1};
    cl_mem image =
        clCreateImage(host->context, CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, argument->bytes, &status);
    host_check(status, "clCreateImage");
    return image;
}

static struct argument set_argument(const struct host *host, cl_kernel kernel, cl_uint index,
                                    const char *word)
{
    struct argument argument = {.path = strchr(word, '=') + 1};
    argument.bytes = host_read_file(argument.path, &argument.size);
    cl_mem memory = NULL;
    if (word[0] == 'b')
        memory = argument.buffer = host_create_buffer(host, argument.size, argument.bytes);
    else if (word[0] == 'i')
        memory = argument.image = create_image(host, &argument);
    CHECK(clSetKernelArg(kernel, index, memory ? sizeof(cl_mem) : argument.size,
                         memory ? (const void *)&memory : argument.bytes));
    return argument;
}

static void write_back(const struct host *host, const struct argument *argument)
{
    if (argument->buffer)
        host_read_buffer(host, argument->buffer, argument->size, argument->bytes);
    if (argument->image)
        CHECK(clEnqueueReadImage(host->queue, argument->image, CL_TRUE, (size_t[3]){0},
                                 (size_t[]){argument->size / 4, 1, 1}, 0, 0, argument->bytes, 0,
                                 NULL, NULL));
    FILE *file = fopen(argument->path, "wb");
    if (!file || fwrite(argument->bytes, argument->size, 1, file) != 1 || fclose(file) != 0)
        host_fail("cannot write %s", argument->path);
    free(argument->bytes);
}

static void launch(const struct host *host, int argc, char **argv)
{
    cl_kernel kernel = host_create_kernel(host_load_binary(host, argv[1]), argv[2]);
    struct argument arguments[MAX_ARGUMENTS];
    cl_uint count = 0;
    for (int i = FIRST_ARGUMENT; i < argc && count < MAX_ARGUMENTS; i++, count++)
        arguments[count] = set_argument(host, kernel, count, argv[i]);

    size_t offset[3] = {0}, global[3] = {0}, local[3] = {0};
    read_sizes(argv[3], offset);
    cl_uint dimensions = read_sizes(argv[4], global);
    bool has_local = read_sizes(argv[5], local) != 0;
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, dimensions, offset, global,
                                 has_local ? local : NULL, 0, NULL, NULL));
    CHECK(clFinish(host->queue));
    for (cl_uint i = 0; i < count; i++)
        write_back(host, &arguments[i]);
}

int main(int argc, char **argv)
{
    fesetround(FE_UPWARD);
    struct host host = open_host();
    if (argc < FIRST_ARGUMENT)
        describe(&host);
    else
        launch(&host, argc, argv);
    if (fegetround() != FE_UPWARD)
        host_fail("the launch changed the host's rounding mode");
    host_close(&host);
    return EXIT_SUCCESS;
}
