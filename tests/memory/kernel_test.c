/* Clones, native kernels, sub-group queries, and the ranges that OpenCL 3.0 allows. */
#include "tests/memory/memory.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char source[] =
    "kernel void add(global int *out, int n) { atomic_add(out, n); }\n"
    "kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(global int *out, int n)\n"
    "{\n"
    "    atomic_add(out, n * get_local_size(0));\n"
    "}\n";

static cl_mem sum;

static cl_kernel create_adder(const char *options, const char *name)
{
    cl_kernel kernel = take_kernel(source_program(source), options, name);
    set_buffer(kernel, 0, sum);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
    return kernel;
}

static cl_int take_sum(void)
{
    cl_int value;
    read_buffer(sum, sizeof value, &value);
    OK(clEnqueueFillBuffer(queue, sum, "", 1, 0, sizeof value, 0, NULL, NULL));
    return value;
}

static void check_clone(void)
{
    cl_kernel kernel = create_adder("", "add"), clone = clCloneKernel(kernel, &error);
    OK(error);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){100}));
    OK(launch(kernel, 2, 0));
    OK(clReleaseKernel(kernel));
    OK(launch(clone, 3, 0));
    EXPECT(203, take_sum());
    OK(clReleaseKernel(clone));
}

static void check_ranges(void)
{
    cl_event event;
    cl_kernel kernel = create_adder("", "fixed");
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, NULL, NULL, 0, NULL, &event));
    OK(clWaitForEvents(1, &event));
    OK(clReleaseEvent(event));
    OK(launch(kernel, 0, 4));
    EXPECT(0, take_sum());
    OK(launch(kernel, 8, 0));
    EXPECT(8L * 4, take_sum());
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 10, 4));
    OK(clReleaseKernel(kernel));

    kernel = create_adder("-cl-std=CL3.0", "fixed");
    OK(launch(kernel, 10, 4));
    EXPECT(8 * 4 + 2 * 2, take_sum());
    OK(clReleaseKernel(kernel));

    kernel = create_adder("-cl-std=CL3.0 -cl-uniform-work-group-size", "fixed");
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 10, 4));
    OK(clReleaseKernel(kernel));
}

static void check_sub_groups(void)
{
    static const struct {
        cl_kernel_sub_group_info name;
        cl_int status;
        size_t input_count, input[2], answer_count, answer[2];
    } cases[] = {
        {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_SUCCESS, 2, {3, 5}, 1, {15}},
        {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, CL_SUCCESS, 1, {64}, 1, {1}},
        {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, CL_INVALID_VALUE, 0, {0}, 1, {0}},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_SUCCESS, 1, {1}, 2, {4, 1}},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_SUCCESS, 1, {2}, 2, {0, 0}},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_INVALID_VALUE, 2, {1, 1}, 2, {0}},
        {CL_KERNEL_MAX_NUM_SUB_GROUPS, CL_SUCCESS, 0, {0}, 1, {1}},
        {CL_KERNEL_NUM_ARGS, CL_INVALID_VALUE, 0, {0}, 1, {0}},
    };
    cl_kernel kernel = create_adder("", "fixed");
    for (size_t i = 0; i < COUNT(cases); i++) {
        size_t answer[2] = {0};
        EXPECT(cases[i].status,
               clGetKernelSubGroupInfo(kernel, NULL, cases[i].name,
                                       cases[i].input_count * sizeof(size_t), cases[i].input,
                                       cases[i].answer_count * sizeof(size_t), answer, NULL));
        CHECK(memcmp(answer, cases[i].answer, sizeof answer) == 0);
    }
    OK(clReleaseKernel(kernel));
}

static size_t ask_of_sub_groups(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input)
{
    size_t answer;
    OK(clGetKernelSubGroupInfo(kernel, NULL, name, sizeof input, &input, sizeof answer, &answer,
                               NULL));
    return answer;
}

static void check_required_sub_groups(void)
{
    static const char sized[] =
        "kernel __attribute__((intel_reqd_sub_group_size(SIZE))) void k(global int *p) {}";
    size_t sizes[8], bytes;
    OK(clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, &bytes));
    CHECK(bytes > 0);
    for (size_t i = 0; i < bytes / sizeof *sizes; i++) {
        char text[64], attributes[64];
        (void)snprintf(text, sizeof text, "-DSIZE=%zu", sizes[i]);
        cl_kernel kernel = take_kernel(source_program(sized), text, "k");
        EXPECT(sizes[i], ask_of_sub_groups(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0));
        EXPECT(sizes[i], ask_of_sub_groups(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 256));
        EXPECT(4,
               ask_of_sub_groups(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 3 * sizes[i] + 1));
        EXPECT(3 * sizes[i],
               ask_of_sub_groups(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3));
        OK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof attributes, attributes, NULL));
        (void)snprintf(text, sizeof text, "intel_reqd_sub_group_size(%zu)", sizes[i]);
        CHECK(strcmp(attributes, text) == 0);
        OK(clReleaseKernel(kernel));
    }
    cl_program program = source_program(sized);
    EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-DSIZE=12", NULL, NULL));
    OK(clReleaseProgram(program));
}

/* The table ends where a page that cannot be read begins, or up to three bytes before. */
static void check_gathers_from_any_address(void)
{
    enum {
        ITEMS = 256,
        BYTES = 4 * ITEMS
    };
    static const char gathers[] =
        "kernel void k(global int *out, global const ushort *p, global const uchar *bytes)\n"
        "{\n"
        "    int i = get_global_id(0), at = out[i];\n"
        "    out[i] = p[at] + 3 * p[at + 256] + 5 * p[2 * (long)at + 1] + 7 * bytes[2 * (long)at] "
        "+\n"
        "             11 * *(global const ushort *)(bytes + 2 * at);\n"
        "}\n";
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    for (size_t i = 0; i < page; i++)
        pages[i] = (unsigned char)(i * 37 + i / 256);
    cl_kernel kernel = take_kernel(source_program(gathers), "", "k");
    for (size_t gap = 0; gap < 4; gap++) {
        unsigned char *bytes = pages + page - BYTES - gap;
        cl_ushort pairs[BYTES / 2];
        memcpy(pairs, bytes, BYTES);
        cl_int values[ITEMS];
        for (int i = 0; i < ITEMS; i++)
            values[i] = i * 29 % ITEMS;
        cl_mem out = create_buffer(sizeof values, values);
        cl_mem table = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, bytes, &error);
        OK(error);
        set_buffer(kernel, 0, out);
        set_buffer(kernel, 1, table);
        set_buffer(kernel, 2, table);
        OK(launch(kernel, ITEMS, 64));
        read_buffer(out, sizeof values, values);
        for (size_t i = 0, at; at = i * 29 % ITEMS, i < ITEMS; i++)
            EXPECT(12 * pairs[at] + 3 * pairs[at + ITEMS] + 5 * pairs[2 * at + 1] +
                       7 * bytes[2 * at],
                   values[i]);
        OK(clReleaseMemObject(table));
        OK(clReleaseMemObject(out));
    }
    OK(clReleaseKernel(kernel));
    CHECK(munmap(pages, 2 * page) == 0);
}

struct native_args {
    cl_int n;
    cl_int *out;
};

static void CL_CALLBACK add_natively(void *data)
{
    const struct native_args *args = data;
    *args->out += args->n;
}

static cl_int enqueue_native(struct native_args *args, cl_mem buffer, const void *place,
                             cl_event after)
{
    return clEnqueueNativeKernel(queue, add_natively, args, sizeof *args, 1, &buffer, &place, 1,
                                 &after, NULL);
}

static void check_native(void)
{
    struct native_args args = {7, NULL};
    cl_event gate = create_user_event();
    cl_mem image = create_2d(0, rgba_bytes, 1, 1);
    EXPECT(CL_INVALID_MEM_OBJECT, enqueue_native(&args, image, &args.out, gate));
    EXPECT(CL_INVALID_VALUE, enqueue_native(&args, sum, &args + 1, gate));
    EXPECT(CL_INVALID_VALUE, enqueue_native(NULL, sum, &args.out, gate));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueNativeKernel(queue, NULL, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    OK(enqueue_native(&args, sum, &args.out, gate));
    args.n = 1000;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(7, take_sum());
    CHECK(!args.out);
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(image));
}

static void check_suggested_size(void)
{
    USE(clGetKernelSuggestedLocalWorkSizeKHR);
    cl_kernel kernel =
        take_kernel(source_program("kernel void k(global ulong *out) { out[0] = get_local_size(0); "
                                   "out[1] = get_local_size(1); }"),
                    "", "k");
    const size_t global[] = {6000, 7};
    size_t suggested[2], used[2];
    EXPECT(CL_INVALID_KERNEL_ARGS,
           clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 2, NULL, global, suggested));
    cl_mem out = create_buffer(sizeof used, NULL);
    set_buffer(kernel, 0, out);
    OK(clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 2, NULL, global, suggested));
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL));
    read_buffer(out, sizeof used, used);
    CHECK(memcmp(suggested, used, sizeof used) == 0);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(out));
}

void test_kernel(void)
{
    open_device();
    check_suggested_size();
    sum = create_buffer(sizeof(cl_int), &(cl_int){0});
    check_clone();
    check_sub_groups();
    check_required_sub_groups();
    check_gathers_from_any_address();
    check_native();
    check_ranges();
    OK(clReleaseMemObject(sum));
}
