/* A kernel that keeps running with one small loop bound gets code for it, and the same results. */
#include "tests/runtime/harness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

enum {
    ITEMS = 1 << 16,
    LENGTH = 7,
    LONGEST = 9,
    TRIAL = 40,    /* launches, which is more than both codes get */
    PATIENCE = 200 /* seconds */
};

static const char source[] =
    "#include \"weight.h\"\n"
    "kernel void sums(global float *out, global const float *in, int n) {\n"
    "    float sum = in[get_global_id(0)];\n"
    "    for (int round = 0; round < 50; round++)\n"
    "        for (int k = 0; k < n; k++)\n"
    "            sum = sum * 0.5f + (k * WEIGHT + in[get_global_id(0) * n + k]);\n"
    "    out[get_global_id(0)] = sum;\n"
    "}\n";

static cl_mem out, in;
static float first[2][ITEMS];

static void run(cl_kernel kernel, cl_int length, float *results)
{
    OK(clSetKernelArg(kernel, 2, sizeof length, &length));
    OK(launch(kernel, ITEMS, 0));
    read_buffer(out, sizeof first[0], results);
}

static void run_again(cl_kernel kernel, cl_int length)
{
    static float results[ITEMS];
    run(kernel, length, results);
    for (size_t i = 0; i < ITEMS; i++)
        CHECK(results[i] == first[length == LONGEST][i]);
}

static cl_kernel build(const char *options)
{
    write_text("weight.h", "#define WEIGHT 0.1f\n");
    /* A header as new as the build is not cached. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    cl_kernel kernel = take_kernel(source_program(source), options, "sums");
    set_buffer(kernel, 0, out);
    set_buffer(kernel, 1, in);
    return kernel;
}

static bool has_child(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void run_until_child_is(cl_kernel kernel, bool wanted)
{
    time_t deadline = time(NULL) + PATIENCE;
    while (has_child() != wanted) {
        CHECK(time(NULL) < deadline);
        run_again(kernel, LENGTH);
    }
}

/* Each program that is loaded holds a descriptor. */
static int count_descriptors(void)
{
    return count_entries("/proc/self/fd");
}

static void check_tuned(const char *options, const char *new_header)
{
    cl_kernel kernel = build(options);
    int before = count_descriptors();
    run_until_child_is(kernel, true);
    if (new_header)
        write_text("weight.h", new_header);
    run_until_child_is(kernel, false);
    EXPECT(before + !new_header, count_descriptors());
    for (int i = 0; i < TRIAL; i++)
        run_again(kernel, i % 5 ? LENGTH : LONGEST);
    OK(clReleaseKernel(kernel));
}

static void check_release_during_build(void)
{
    cl_kernel kernel = build("-D RELEASED");
    run_until_child_is(kernel, true);
    OK(clFinish(queue));
    OK(clReleaseKernel(kernel));
    for (time_t deadline = time(NULL) + PATIENCE; has_child();)
        CHECK(time(NULL) < deadline);
}

void test_tuning(void)
{
    open_device();
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        skip("without fused multiplication, a sum of products is never tuned");
#endif
    static float terms[ITEMS * LONGEST];
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT(terms); i++)
        terms[i] = (float)(next_random(&state) % 1000) / 7;
    in = create_buffer(sizeof terms, terms);
    out = create_buffer(sizeof first[0], NULL);
    cl_kernel kernel = build("-D FIRST");
    run(kernel, LENGTH, first[0]);
    run(kernel, LONGEST, first[1]);
    CHECK(first[0][1] != first[1][1]);
    OK(clReleaseKernel(kernel));

    check_tuned("-D STEADY", NULL);
    check_tuned("-D EDITED", "#define WEIGHT 0.2f\n");
    check_release_during_build();
    OK(clReleaseMemObject(in));
    OK(clReleaseMemObject(out));
}
