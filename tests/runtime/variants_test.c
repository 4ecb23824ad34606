/* Launches for which the runtime must choose other code or memory than it usually does. */
#include "tests/runtime/harness.h"

#include <stdio.h>
#include <sys/mman.h>

enum {
    ITEMS = 96,
    TRIPS = 5,
    KEYS = 1 << 16,
    BINS = 50,
    ROW = 1 << 16
};

static cl_mem part_of(cl_mem whole, size_t first, size_t count)
{
    cl_buffer_region region = {first * sizeof(cl_uint), count * sizeof(cl_uint)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    OK(error);
    return part;
}

/* The sums start at word 32, and the terms at `start`. Term i + `shift` is sum i where they
 * overlap.
 */
static void check_sums(cl_kernel kernel, size_t start, cl_int shift)
{
    cl_uint words[32 + 2 * ITEMS];
    for (cl_uint i = 0; i < COUNT(words); i++)
        words[i] = i;
    cl_mem whole = create_buffer(sizeof words, words);
    cl_mem sums = part_of(whole, 32, ITEMS), terms = part_of(whole, start, ITEMS + shift);
    set_buffer(kernel, 0, sums);
    set_buffer(kernel, 1, terms);
    OK(clSetKernelArg(kernel, 2, sizeof shift, &shift));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){TRIPS}));
    OK(launch(kernel, ITEMS, 0));
    read_buffer(whole, sizeof words, words);
    for (size_t i = 0; i < ITEMS; i++)
        EXPECT(start + shift == 32 ? (32 + i) << TRIPS : 32 + i + TRIPS * (start + i),
               words[32 + i]);
    OK(clReleaseMemObject(sums));
    OK(clReleaseMemObject(terms));
    OK(clReleaseMemObject(whole));
}

static void check_overlapping_buffers(void)
{
    cl_kernel kernel = take_kernel(
        source_program(
            "kernel void sum(global uint *sums, global uint *terms, int shift, int n) {\n"
            "    for (int k = 0; k < n; k++)\n"
            "        sums[get_global_id(0)] += terms[get_global_id(0) + shift];\n"
            "}\n"),
        NULL, "sum");
    check_sums(kernel, 32 + ITEMS, 0);
    check_sums(kernel, 32, 0);
    check_sums(kernel, 0, 32);
    OK(clReleaseKernel(kernel));
}

/* The counts start with values of their own, and one launch is too small for copies. */
static void check_tallies(void)
{
    cl_kernel kernel = take_kernel(
        source_program("kernel void count(int step, global int *up, global int *down) {\n"
                       "    atomic_add(&up[get_global_id(0) % 50], step);\n"
                       "    if (get_global_id(0) % 2) atomic_dec(down + 1);\n"
                       "}\n"),
        NULL, "count");
    cl_int up[BINS] = {7}, down[BINS] = {0};
    cl_mem ups = create_buffer(sizeof up, up), downs = create_buffer(sizeof down, down);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){3}));
    set_buffer(kernel, 1, ups);
    set_buffer(kernel, 2, downs);
    OK(launch(kernel, (size_t)KEYS * BINS, 0));
    OK(launch(kernel, BINS, 0));
    set_buffer(kernel, 2, ups);
    OK(launch(kernel, (size_t)KEYS * BINS, 0));
    read_buffer(ups, sizeof up, up);
    read_buffer(downs, sizeof down, down);
    for (int i = 0; i < BINS; i++) {
        EXPECT(3 * (2 * KEYS + 1) + (i == 0 ? 7 : 0) - (i == 1 ? KEYS * BINS / 2 : 0), up[i]);
        EXPECT(i == 1 ? -(KEYS + 1) * BINS / 2 : 0, down[i]);
    }
    OK(clReleaseMemObject(ups));
    OK(clReleaseMemObject(downs));
    OK(clReleaseKernel(kernel));
}

/* Few groups of a kernel that cannot tell their size are cut smaller. */
static void check_cut_groups(void)
{
    cl_kernel kernel =
        take_kernel(source_program("kernel void walk(global int *p) {\n"
                                   "    int i = get_global_id(1) * 70 + get_global_id(0);\n"
                                   "    for (int rest = i; rest; rest /= 2) p[i] += rest % 2;\n"
                                   "}\n"),
                    "-cl-std=CL2.0", "walk");
    static const size_t locals[][2] = {{70, 6}, {35, 3}, {64, 4}};
    cl_int ones[6 * 70] = {0};
    cl_mem buffer = create_buffer(sizeof ones, ones);
    set_buffer(kernel, 0, buffer);
    for (size_t i = 0; i < COUNT(locals); i++)
        OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){70, 6}, locals[i], 0, NULL,
                                  NULL));
    read_buffer(buffer, sizeof ones, ones);
    for (unsigned i = 0; i < COUNT(ones); i++)
        EXPECT((long)COUNT(locals) * __builtin_popcount(i), ones[i]);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

void test_variants(void)
{
    open_device();
    check_overlapping_buffers();
    check_tallies();
    check_cut_groups();
    close_device();
}

/* Reads one row of bytes through a clamp, under a mask and by a gather. */
static void check_row(cl_mem bytes, cl_uchar *memory, const char *index_type, cl_uint row)
{
    char options[32];
    (void)snprintf(options, sizeof options, "-DINDEX=%s", index_type);
    cl_kernel kernel = take_kernel(
        source_program(
            "#define AT(x) in[(INDEX)y * w + (x)]\n"
            "kernel void row(global int *out, global uchar *in, int y, int w) {\n"
            "    int x = get_global_id(0), sum = AT(min(x + 1, w - 1)) + AT(x * 7 % w);\n"
            "    if (x % 3 && x > 0) sum += AT(x - 1);\n"
            "    out[x] = sum;\n"
            "}\n"),
        options, "row");
    cl_uchar *own = memory + (size_t)row * ROW;
    for (size_t x = 0; x < ROW; x++)
        own[x] = (cl_uchar)(x * 13 + x / 256 + row);
    static cl_int sums[ROW];
    cl_mem out = create_buffer(sizeof sums, NULL);
    set_buffer(kernel, 0, out);
    set_buffer(kernel, 1, bytes);
    OK(clSetKernelArg(kernel, 2, sizeof row, &row));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){ROW}));
    OK(launch(kernel, ROW, 0));
    read_buffer(out, sizeof sums, sums);
    for (size_t x = 0; x < ROW; x++)
        EXPECT(own[x + (x + 1 < ROW)] + own[x * 7 % ROW] + (x % 3 ? own[x - 1] : 0), sums[x]);
    OK(clReleaseMemObject(out));
    OK(clReleaseKernel(kernel));
}

/* Only the pages of the rows that are read take memory. An odd address moves the words of gathers.
 */
void test_large_buffers(void)
{
    static const size_t all_rows[] = {52UL * 1024, 68UL * 1024};
    open_device();
    cl_ulong most;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL));
    for (size_t i = 0; i < COUNT(all_rows); i++) {
        size_t size = all_rows[i] * ROW;
        cl_uchar *memory = mmap(NULL, size + 3, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (most < size || memory == MAP_FAILED)
            skip("there is too little memory for a buffer of 4 GiB");
        cl_mem bytes = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, memory + 3, &error);
        OK(error);
        for (cl_uint row = 0; row < 32768; row += 32767)
            check_row(bytes, memory + 3, "int", row);
        for (cl_uint row = 0; row < 52 * 1024; row += 26 * 1024 - 1)
            check_row(bytes, memory + 3, "uint", row);
        check_row(bytes, memory + 3, "size_t", (cl_uint)all_rows[i] - 1);
        OK(clReleaseMemObject(bytes));
        munmap(memory, size + 3);
    }
    close_device();
}
