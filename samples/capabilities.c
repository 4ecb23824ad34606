/* Shows what a platform and each of its devices can do.
 *
 * usage: capabilities [-platform=NAME]
 */
#include "samples/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum kind {
    TEXT,
    BOOLEAN,
    UINT,
    ULONG,
    SIZES, /* one size_t or several */
    FLAGS
};

struct query {
    cl_uint name;
    enum kind kind;
    const char *label;
    const char *const *flags; /* the name of each bit, from the lowest */
};

static const char *const device_types[] = {"default", "CPU", "GPU", "accelerator", "custom", NULL};
static const char *const queue_flags[] = {"out-of-order", "profiling", NULL};
static const char *const float_flags[] = {"denormals",  "inf-nan",           "round-nearest",
                                          "round-zero", "round-inf",         "fma",
                                          "software",   "exact-divide-sqrt", NULL};

static const struct query platform_queries[] = {
    {CL_PLATFORM_NAME, TEXT, "Platform", NULL},
    {CL_PLATFORM_VENDOR, TEXT, "  Vendor", NULL},
    {CL_PLATFORM_VERSION, TEXT, "  Version", NULL},
    {CL_PLATFORM_PROFILE, TEXT, "  Profile", NULL},
    {CL_PLATFORM_EXTENSIONS, TEXT, "  Extensions", NULL},
};

static const struct query device_queries[] = {
    {CL_DEVICE_NAME, TEXT, "Device", NULL},
    {CL_DEVICE_TYPE, FLAGS, "  Type", device_types},
    {CL_DEVICE_VENDOR, TEXT, "  Vendor", NULL},
    {CL_DEVICE_VERSION, TEXT, "  Version", NULL},
    {CL_DEVICE_OPENCL_C_VERSION, TEXT, "  Language", NULL},
    {CL_DRIVER_VERSION, TEXT, "  Driver", NULL},
    {CL_DEVICE_COMPILER_AVAILABLE, BOOLEAN, "  Builds from source", NULL},
    {CL_DEVICE_MAX_COMPUTE_UNITS, UINT, "  Compute units", NULL},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, UINT, "  Clock, MHz", NULL},
    {CL_DEVICE_ADDRESS_BITS, UINT, "  Address bits", NULL},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, SIZES, "  Work-group size", NULL},
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, SIZES, "  Work-item sizes", NULL},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, UINT, "  Floats in a vector", NULL},
    {CL_DEVICE_GLOBAL_MEM_SIZE, ULONG, "  Global memory, bytes", NULL},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, ULONG, "  Largest buffer, bytes", NULL},
    {CL_DEVICE_LOCAL_MEM_SIZE, ULONG, "  Local memory, bytes", NULL},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, ULONG, "  Constant memory, bytes", NULL},
    {CL_DEVICE_IMAGE_SUPPORT, BOOLEAN, "  Images", NULL},
    {CL_DEVICE_SINGLE_FP_CONFIG, FLAGS, "  Single precision", float_flags},
    {CL_DEVICE_DOUBLE_FP_CONFIG, FLAGS, "  Double precision", float_flags},
    {CL_DEVICE_QUEUE_PROPERTIES, FLAGS, "  Queues", queue_flags},
    {CL_DEVICE_EXTENSIONS, TEXT, "  Extensions", NULL},
};

static void print_flags(const char *const *names, cl_bitfield bits)
{
    if (!bits)
        printf(" none");
    for (; *names; names++, bits >>= 1)
        if (bits & 1)
            printf(" %s", *names);
}

static void print_value(const struct query *query, const void *value, size_t size)
{
    switch (query->kind) {
    case TEXT:
        printf(" %s", (const char *)value);
        break;
    case BOOLEAN:
        printf(" %s", *(const cl_bool *)value ? "yes" : "no");
        break;
    case UINT:
        printf(" %u", *(const cl_uint *)value);
        break;
    case ULONG:
        printf(" %" PRIu64, *(const cl_ulong *)value);
        break;
    case SIZES:
        for (size_t i = 0; i < size / sizeof(size_t); i++)
            printf(" %zu", ((const size_t *)value)[i]);
        break;
    case FLAGS:
        print_flags(query->flags, *(const cl_bitfield *)value);
        break;
    }
}

/* Asks the device or, if that is NULL, the platform: first for the size, then for the value. */
static void show(const struct query *query, cl_platform_id platform, cl_device_id device)
{
    size_t size = 0;
    cl_int status = device ? clGetDeviceInfo(device, query->name, 0, NULL, &size)
                           : clGetPlatformInfo(platform, query->name, 0, NULL, &size);
    printf("%-25s", query->label);
    if (status != CL_SUCCESS) {
        puts(" not reported");
        return;
    }
    void *value = host_allocate(size + sizeof(cl_ulong));
    host_check(device ? clGetDeviceInfo(device, query->name, size, value, NULL)
                      : clGetPlatformInfo(platform, query->name, size, value, NULL),
               query->label);
    print_value(query, value, size);
    putchar('\n');
    free(value);
}

int main(int argc, char **argv)
{
    struct options options = options_parse(argc, argv, (struct sample){.usage = ""});
    struct host host = {0};
    host_need_device(&host, options.platform, CL_DEVICE_TYPE_ALL);
    cl_platform_id platform = NULL;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                          (void *)&platform, NULL));
    for (size_t i = 0; i < sizeof platform_queries / sizeof platform_queries[0]; i++)
        show(&platform_queries[i], platform, NULL);

    cl_uint count = 0;
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    cl_device_id *devices = (cl_device_id *)host_allocate(count * sizeof(cl_device_id));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices, NULL));
    for (cl_uint device = 0; device < count; device++) {
        putchar('\n');
        for (size_t i = 0; i < sizeof device_queries / sizeof device_queries[0]; i++)
            show(&device_queries[i], platform, devices[device]);
    }
    free((void *)devices);
    return EXIT_SUCCESS;
}
