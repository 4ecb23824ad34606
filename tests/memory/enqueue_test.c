/* Blocks, and kernels that enqueue kernels. */
#include "tests/memory/memory.h"

enum {
    ITEMS = 100,
    ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    SMALL_QUEUE = 1024,
    QUEUE_FULL = -161,
    ENQUEUE_FAILURE = -101
};

static const char source[] =
    "#define KERNEL(name) kernel void name(global int *out, queue_t q)\n"
    "#define ID get_global_id(0)\n"
    "#define ONE ndrange_1D(1)\n"
    "void halve(global int *out, int n, int depth)\n"
    "{\n"
    "    if (n == 1) { *out = depth; return; }\n"
    "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2),\n"
    "                   ^{ halve(out + ID * n / 2, n / 2, depth + 1); });\n"
    "}\n"
    "KERNEL(tree) { if (ID == 0) halve(out, 64, 0); }\n"
    /* Enqueued last to first, so only the events give the order. */
    "KERNEL(chain)\n"
    "{\n"
    "    global int *own = out + ID;\n"
    "    clk_event_t gate = create_user_event(), added = CLK_NULL_EVENT, marked;\n"
    "    *own = ID + is_valid_event(added);\n"
    "#ifndef FOREIGN\n" /* SPIR-V cannot compare these */
    "    *own += (q == CLK_NULL_QUEUE) + (q != get_default_queue() ? 0 : 99) + (gate == added);\n"
    "#endif\n"
    "    enqueue_kernel(q, 0, ONE, 1, &gate, &added, ^{ enqueue_kernel(q, 0, ONE, ^{ *own += 3; "
    "}); });\n"
    "    enqueue_marker(q, 1, &added, &marked);\n"
    "    enqueue_kernel(q, 0, ONE, 1, &marked, NULL, ^{ *own *= 5; });\n"
    "    enqueue_kernel(q, 0, ONE, ^{ *own *= 2; set_user_event_status(gate, CL_COMPLETE); "
    "release_event(gate); });\n"
    "    release_event(added);\n"
    "    release_event(marked);\n"
    "}\n"
    "KERNEL(mirror)\n"
    "{\n"
    "    long8 wide = 1000;\n"
    "    int (^plus)(int) = ^(int x) { return x + (int)wide.s7; };\n"
    "    int base = plus(1);\n"
    "    if (ID == 0) enqueue_kernel(q, 0, ndrange_1D(0, 100, 30), ^(local void *room) {\n"
    "        local int *ids = room;\n"
    "        ids[get_local_id(0)] = ID;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        out[ID] = ids[get_local_size(0) - 1 - get_local_id(0)] + base - (int)wide.s3 - 1; }, "
    "120u);\n"
    "}\n"
    "int (^const twice)(int) = ^(int x) { return 2 * x; };\n"
    "KERNEL(shapes)\n"
    "{\n"
    "    if (ID) return;\n"
    "    struct { char c; long l; } own = {1, 2};\n"
    "    size_t offset[] = {1, 2, 3}, all[] = {4, 3, 2}, group[] = {2, 3, 1}, plane[] = {4, 3};\n"
    "    void (^fill)(void) = ^{ out[get_global_linear_id()] = own.c + twice(own.l) +\n"
    "        ID + get_global_id(1) * get_global_id(2) + 100 * get_local_size(1); };\n"
    "    ndrange_t range = ndrange_3D(offset, all, group);\n"
    "    clk_event_t done[2];\n"
    "    enqueue_kernel(q, 0, range, 0, NULL, &done[0], fill);\n"
    "    retain_event(done[0]);\n"
    "    release_event(done[0]);\n"
    "    enqueue_kernel(q, 0, ndrange_2D(plane, plane), 1, &done[0], &done[1],\n"
    "                   ^(local void *a, local void *b) {\n"
    "        local int *one = a, *other = b;\n"
    "        int at = get_local_linear_id();\n"
    "        one[at] = at, other[at] = 1000;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        out[24 + at] = out[at] + one[11 - at] + other[11 - at]; }, 48u, 4096u);\n"
    "    capture_event_profiling_info(done[1], CLK_PROFILING_COMMAND_EXEC_TIME, out + 40);\n"
    "    release_event(done[0]);\n"
    "    release_event(done[1]);\n"
    "    out[36] = get_kernel_work_group_size(fill) >= 6;\n"
    "    out[37] = get_kernel_preferred_work_group_size_multiple(fill) > 0;\n"
    "    out[38] = get_kernel_sub_group_count_for_ndrange(range, fill) *\n"
    "              get_kernel_max_sub_group_size_for_ndrange(range, fill) >= 6;\n"
    "}\n"
    "KERNEL(flood) { global int *own = out + ID; *own = enqueue_kernel(q, 0, ONE, ^{ *own = 1; }); "
    "}\n"
    "KERNEL(stuck) { clk_event_t e = create_user_event(); enqueue_kernel(q, 0, ONE, 1, &e, NULL, "
    "^{ *out = 1; }); }\n"
    "KERNEL(failing)\n"
    "{\n"
    "    clk_event_t e = create_user_event();\n"
    "    enqueue_kernel(q, 0, ONE, 1, &e, NULL, ^{ *out = 1; });\n"
    "    set_user_event_status(e, -1);\n"
    "}\n";

static cl_command_queue create_on_device(cl_bitfield more, cl_uint size)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, ON_DEVICE | more,
                                        size ? CL_QUEUE_SIZE : 0, size, 0};
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, list, &error);
    OK(error);
    return made;
}

/* Returns the launch's status. */
static cl_int run(cl_program program, const char *name, cl_command_queue given, cl_int out[ITEMS])
{
    memset(out, 0, ITEMS * sizeof *out);
    cl_mem buffer = create_buffer(ITEMS * sizeof *out, out);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    set_buffer(kernel, 0, buffer);
    EXPECT(CL_INVALID_DEVICE_QUEUE,
           clSetKernelArg(kernel, 1, sizeof(cl_command_queue), (void *)&queue));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_command_queue), (void *)&given));
    OK(launch(kernel, ITEMS, 0));
    cl_int status = clFinish(queue);
    read_buffer(buffer, ITEMS * sizeof *out, out);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    return status;
}

static void check_shapes(cl_program program, cl_command_queue given)
{
    cl_int out[ITEMS];
    OK(run(program, "shapes", given, out));
    for (int i = 0; i < 24; i++)
        EXPECT(305 + (1 + i % 4) + (2 + i / 4 % 3) * (3 + i / 12), out[i]);
    for (int i = 0; i < 12; i++)
        EXPECT(out[i] + 1011 - i, out[24 + i]);
    CHECK(out[36] && out[37] && out[38]);
}

static void check_results(cl_program program, cl_command_queue given)
{
    check_shapes(program, given);
    cl_int out[ITEMS];
    OK(run(program, "tree", given, out));
    for (int i = 0; i < ITEMS; i++)
        EXPECT(i < 64 ? 6 : 0, out[i]);
    OK(run(program, "chain", given, out));
    for (int i = 0; i < ITEMS; i++)
        EXPECT((i * 2L + 3) * 5, out[i]);
    OK(run(program, "mirror", given, out));
    for (int i = 0; i < ITEMS; i++)
        EXPECT(i < 90 ? i / 30 * 30 + 29 - i % 30 : 189 - i, out[i]);
    CHECK(run(program, "stuck", given, out) < 0 && out[0] == 0);
    CHECK(run(program, "failing", given, out) < 0 && out[0] == 0);
}

/* What was accepted runs, and its room comes back. */
static void check_full_queue(cl_program program, cl_int refusal)
{
    cl_command_queue small = create_on_device(0, SMALL_QUEUE);
    int accepted[2] = {0};
    for (int round = 0; round < 2; round++) {
        cl_int out[ITEMS];
        OK(run(program, "flood", small, out));
        for (int i = 0; i < ITEMS; i++) {
            CHECK(out[i] == 1 || out[i] == refusal);
            accepted[round] += out[i] == 1;
        }
    }
    CHECK(accepted[0] > 0 && accepted[0] < ITEMS && accepted[1] == accepted[0]);
    OK(clReleaseCommandQueue(small));
}

void test_enqueue(void)
{
    open_device();
    cl_command_queue usual = create_on_device(CL_QUEUE_ON_DEVICE_DEFAULT, 0);
    cl_command_queue given = create_on_device(0, 0);
    CHECK(create_on_device(CL_QUEUE_ON_DEVICE_DEFAULT, 0) == usual);
    OK(clReleaseCommandQueue(usual));
    EXPECT(CL_INVALID_COMMAND_QUEUE, clEnqueueBarrier(given));
    EXPECT(CL_INVALID_COMMAND_QUEUE, clSetDefaultDeviceCommandQueue(context, device, queue));
    for (enum route route = 0; route < ROUTE_COUNT; route++) {
        cl_program program = build_by(route, source);
        cl_uint kernel_count;
        OK(clCreateKernelsInProgram(program, 0, NULL, &kernel_count));
        EXPECT(7, kernel_count);
        check_results(program, given);
        check_full_queue(program, route == FOR_DEBUGGING ? QUEUE_FULL : ENQUEUE_FAILURE);
        OK(clReleaseProgram(program));
    }
    OK(clReleaseCommandQueue(given));
    OK(clReleaseCommandQueue(usual));
    close_device();
}
