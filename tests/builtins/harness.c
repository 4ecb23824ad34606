#include "tests/builtins/harness.h"

#include <math.h>

const struct format half_format = {"half", 11, -14, 15, "ushort"};
const struct format float_format = {"float", 24, -126, 127, "uint"};
const struct format double_format = {"double", 53, -1022, 1023, "ulong"};

struct harness harness_open(struct text *source)
{
    struct harness harness = {.host = host_open("", CL_DEVICE_TYPE_CPU)};
    const char *text = source->bytes;
    cl_int status = CL_SUCCESS;
    harness.program = clCreateProgramWithSource(harness.host.context, 1, &text, NULL, &status);
    host_check(status, "clCreateProgramWithSource");
    host_build(&harness.host, harness.program, "the test's kernels");
    text_free(source);
    return harness;
}

void harness_close(const struct harness *harness)
{
    CHECK(clReleaseProgram(harness->program));
    host_close(&harness->host);
}

void harness_run(const struct harness *harness, const char *kernel_name, size_t items,
                 size_t group_size, struct array input, struct array output)
{
    const struct host *host = &harness->host;
    cl_kernel kernel = host_create_kernel(harness->program, kernel_name);
    cl_mem in = host_create_buffer(host, input.size, input.data);
    cl_mem out = host_create_buffer(host, output.size, output.data);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&in));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&out));
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &items,
                                 group_size ? &group_size : NULL, 0, NULL, NULL));
    host_read_buffer(host, out, output.size, output.data);
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
}

/* SplitMix64 */
uint64_t random_bits(void)
{
    static uint64_t state;
    state += 0x9e3779b97f4a7c15;
    uint64_t bits = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

double random_between(double low, double high)
{
    return low + (high - low) * (double)(random_bits() >> 11) * 0x1p-53;
}

long double format_ulp(const struct format *format, long double value)
{
    int exponent = value == 0 ? format->least_exponent : ilogbl(value);
    if (exponent < format->least_exponent)
        exponent = format->least_exponent;
    return ldexpl(1, exponent - format->precision + 1);
}

long double format_round(const struct format *format, long double value)
{
    if (!isfinite(value))
        return value;
    long double ulp = format_ulp(format, value), rounded = rintl(value / ulp) * ulp;
    return ilogbl(rounded) > format->greatest_exponent ? rounded * INFINITY : rounded;
}
