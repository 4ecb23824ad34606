/* Building from source, and kernels that need the real compiler. */
#include "tests/runtime/harness.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

static const char valued[] = "kernel void k(global int *out) { *out = VALUE; }";

static void check_failure(const char *source, const char *options, cl_int expected,
                          const char *message)
{
    char log[4096];
    cl_build_status status;
    cl_program program = source_program(source);
    EXPECT(expected, clBuildProgram(program, 0, NULL, options, NULL, NULL));
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, 4, &status, NULL));
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    CHECK(status == CL_BUILD_ERROR && strstr(log, message));
    REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(program, "k", &error));
    OK(clReleaseProgram(program));
}

static void CL_CALLBACK create_kernel_when_built(cl_program program, void *kernel)
{
    *(cl_kernel *)kernel = clCreateKernel(program, "k", NULL);
}

static void check_rebuilding(void)
{
    const char *pieces[] = {"kernel void k(global int *out) { ignored", "{ *out = VALUE; }"};
    size_t lengths[] = {30, 0};
    cl_program program = clCreateProgramWithSource(context, 2, pieces, lengths, &error);
    EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = NULL;
    OK(clBuildProgram(program, 0, NULL, "-DVALUE=1", create_kernel_when_built, &kernel));
    EXPECT(1, kernel_result(kernel));
    EXPECT(8, kernel_result(take_kernel(program, "-D \"VALUE=sizeof(\\\"$(x) ;*\\\")\"", "k")));
}

static void check_large_source(void)
{
    size_t padding = 1 << 20;
    char *source = allocate(padding + sizeof valued);
    memset(source, '\n', padding);
    memcpy(source + padding, valued, sizeof valued);
    EXPECT(2, kernel_result(take_kernel(source_program(source), "-DVALUE=2", "k")));
    EXPECT(3, kernel_result(take_kernel(source_program(valued), "\"-DVALUE=1 + 2\"", "k")));
    check_failure(source, "-no-such-option", CL_INVALID_BUILD_OPTIONS, "-no-such-option");
    free(source);
}

static void *build_and_run(void *value)
{
    char options[32];
    (void)snprintf(options, sizeof options, "-DVALUE=%d", *(int *)value);
    EXPECT(*(int *)value, kernel_result(take_kernel(source_program(valued), options, "k")));
    return NULL;
}

static void check_concurrent_builds(void)
{
    int values[] = {10, 11, 10, 12, 10, 11};
    pthread_t threads[COUNT(values)];
    for (size_t i = 0; i < COUNT(values); i++)
        CHECK(pthread_create(&threads[i], NULL, build_and_run, &values[i]) == 0);
    for (size_t i = 0; i < COUNT(values); i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}

/* The device promises these, so every lane must equal the host's IEEE result. */
static void check_divide_and_sqrt(void)
{
    enum {
        PAIRS = 4099
    };
    static const char source[] = "kernel void k(global float2 *p) { p += get_global_id(0);\n"
                                 "    *p = (float2)((*p).x / (*p).y, sqrt((*p).x)); }";
    static cl_float in[PAIRS][2], out[PAIRS][2];
    cl_device_fp_config config = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, NULL));
    CHECK(config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    uint64_t seed = 1;
    for (size_t i = 0; i < PAIRS; i++) {
        for (size_t k = 0; k < 2; k++)
            in[i][k] = (float)next_random(&seed) + 1;
    }
    cl_mem buffer = create_buffer(sizeof in, in);
    cl_kernel kernel =
        take_kernel(source_program(source), "-cl-fp32-correctly-rounded-divide-sqrt", "k");
    set_buffer(kernel, 0, buffer);
    OK(launch(kernel, PAIRS, 0));
    read_buffer(buffer, sizeof out, out);
    for (size_t i = 0; i < PAIRS; i++)
        CHECK(out[i][0] == in[i][0] / in[i][1] && out[i][1] == sqrtf(in[i][0]));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

void test_source(void)
{
    open_device();
    int open_before = count_entries("/proc/self/fd");
    check_failure("\nkernel void k() { oops; }", NULL, CL_BUILD_PROGRAM_FAILURE, ":2:19: error:");
    check_rebuilding();
    check_large_source();
    check_concurrent_builds();
    check_divide_and_sqrt();

    CHECK(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    build_and_run(&(int){20});
    check_failure(valued, NULL, CL_BUILD_PROGRAM_FAILURE, "VALUE");

    EXPECT(0, count_entries("tmp"));
    EXPECT(open_before, count_entries("/proc/self/fd"));
}

/* Each work-item writes its element of six local arrays, then checks its neighbour's. A bit of the
 * result is set for each array that is misaligned or was written over. */
static const char local_source[] =
    "kernel void k(global int *out, local char *bytes, int salt, local long16 *wide,\n"
    "              local short *shorts, local float4 *quads)\n"
    "{\n"
    "    local char own_bytes[257];\n"
    "    local double own_doubles[257];\n"
    "    size_t i = get_local_id(0), next = (i + 1) % get_local_size(0);\n"
    "    int base = salt + get_group_id(0), mine = base + i, theirs = base + next;\n"
    "    bytes[i] = mine & 127;\n"
    "    wide[i] = (long16)(mine + 1);\n"
    "    shorts[i] = mine + 2;\n"
    "    quads[i] = (float4)(mine + 3);\n"
    "    own_bytes[i] = (mine + 4) & 127;\n"
    "    own_doubles[i] = mine + 5;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = 64 | (bytes[next] != (theirs & 127))\n"
    "        | ((size_t)wide % 128 || any(wide[next] != (long16)(theirs + 1))) << 1\n"
    "        | ((size_t)shorts % 2 || shorts[next] != theirs + 2) << 2\n"
    "        | ((size_t)quads % 16 || any(quads[next] != (float4)(theirs + 3))) << 3\n"
    "        | (own_bytes[next] != ((theirs + 4) & 127)) << 4\n"
    "        | ((size_t)own_doubles % 8 || own_doubles[next] != theirs + 5) << 5;\n"
    "}\n";

void test_local(void)
{
    enum {
        GROUPS = 37,
        LARGEST = 257
    };
    static const size_t sizes[] = {1, 3, 16, 17, 64, 100, LARGEST, 5};
    static cl_int out[GROUPS * LARGEST];
    open_device();
    cl_kernel kernel = take_kernel(source_program(local_source), NULL, "k");
    for (cl_int round = 0; round < (cl_int)COUNT(sizes); round++) {
        size_t size = sizes[round];
        memset(out, 0, sizeof out);
        cl_mem buffer = create_buffer(sizeof out, out);
        set_buffer(kernel, 0, buffer);
        OK(clSetKernelArg(kernel, 1, size * sizeof(cl_char), NULL));
        OK(clSetKernelArg(kernel, 2, sizeof round, &round));
        OK(clSetKernelArg(kernel, 3, size * sizeof(cl_long16), NULL));
        OK(clSetKernelArg(kernel, 4, size * sizeof(cl_short), NULL));
        OK(clSetKernelArg(kernel, 5, size * sizeof(cl_float4), NULL));
        OK(launch(kernel, GROUPS * size, size));
        read_buffer(buffer, sizeof out, out);
        for (size_t i = 0; i < COUNT(out); i++)
            EXPECT(i < GROUPS * size ? 64 : 0, out[i]);
        OK(clReleaseMemObject(buffer));
    }
    OK(clReleaseKernel(kernel));
}
