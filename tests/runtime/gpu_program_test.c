/* Programs, kernels and what the device says, on a GPU. */
#include "tests/runtime/gpu_harness.h"

#include <stdio.h>

static const char arguments_source[] =
    "typedef struct { char tag; long value; } pair;\n"
    "kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
    "void gather(global long *out, constant int *table, local int *shared, pair p, ulong wide,\n"
    "            int4 four, global int *nothing)\n"
    "{\n"
    "    size_t l = get_local_id(0);\n"
    "    shared[l] = table[l];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = shared[3 - l] + p.tag + p.value + wide + four.w + !nothing;\n"
    "}\n";

static cl_ulong number_of(cl_device_info name)
{
    cl_ulong value = 0;
    OK(clGetDeviceInfo(device, name, sizeof value, &value, NULL));
    return value;
}

static void check_info(void)
{
    char text[4096];
    EXPECT(CL_DEVICE_TYPE_GPU, number_of(CL_DEVICE_TYPE));
    CHECK(number_of(CL_DEVICE_PLATFORM) == (uintptr_t)platform);
    EXPECT(CL_TRUE, number_of(CL_DEVICE_IMAGE_SUPPORT));
    EXPECT(CL_EXEC_KERNEL, number_of(CL_DEVICE_EXECUTION_CAPABILITIES));
    /* Oclgrind is no chip that the compiler knows. */
    bool is_known = getenv("IOC_TEST_GPU_VENDORS");
    EXPECT(is_known ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0, number_of(CL_DEVICE_SVM_CAPABILITIES));
    EXPECT(is_known ? CL_MAKE_VERSION(3, 0, 0) : CL_MAKE_VERSION(1, 2, 0),
           number_of(CL_DEVICE_NUMERIC_VERSION));
    EXPECT(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
           number_of(CL_DEVICE_QUEUE_PROPERTIES));
    EXPECT(CL_TRUE, number_of(CL_DEVICE_COMPILER_AVAILABLE));
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
    CHECK(strstr(text, "cl_khr_global_int32_base_atomics") && strstr(text, "3d_image_writes"));
    EXPECT(CL_INVALID_VALUE,
           clGetDeviceInfo(device, CL_DEVICE_PARTITION_TYPES_EXT, sizeof text, text, NULL));

    /* The GPU answers all that the CPU does, with the same type. */
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_PRINTF_BUFFER_SIZE; name++) {
        size_t size;
        EXPECT(clGetDeviceInfo(devices[CPU], name, 0, NULL, &size),
               clGetDeviceInfo(device, name, 0, NULL, &size));
    }
}

static void check_arguments(cl_kernel kernel)
{
    const cl_int table[] = {1000, 2000, 3000, 4000};
    struct {
        cl_char tag;
        cl_long value;
    } pair = {2, 30};
    cl_ulong wide = 1ULL << 40;
    cl_long results[12] = {0};
    cl_mem out = create_buffer(sizeof results, results), in = create_buffer(sizeof table, table);
    set_buffer(kernel, 0, out);
    set_buffer(kernel, 1, in);
    OK(clSetKernelArg(kernel, 2, sizeof table, NULL));
    EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 4, 2, &wide));
    OK(clSetKernelArg(kernel, 3, sizeof pair, &pair));
    OK(clSetKernelArg(kernel, 4, sizeof wide, &wide));
    OK(clSetKernelArg(kernel, 5, sizeof(cl_int4), &(cl_int4){{0, 0, 0, 400}}));
    EXPECT(CL_INVALID_KERNEL_ARGS, launch(kernel, 8, 4));
    set_buffer(kernel, 6, NULL);

    /* The launch keeps the values that it was enqueued with. */
    cl_event gate = create_user_event();
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, (size_t[]){4}, (size_t[]){8}, (size_t[]){4}, 1,
                              &gate, NULL));
    OK(clSetKernelArg(kernel, 4, sizeof wide, &(cl_ulong){7}));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(in));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(out, sizeof results, results);
    for (int i = 0; i < 12; i++)
        EXPECT(i < 4 ? 0 : (long)wide + table[3 - i % 4] + 433, results[i]);
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(out));
}

static cl_program build_for_gpu(const char *source, const char *options, cl_int expected)
{
    cl_program program = source_program(source);
    EXPECT(expected, clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

static void check_source_and_its_binary(void)
{
    cl_program program = build_for_gpu(arguments_source, "-cl-kernel-arg-info", CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "gather", &error);
    OK(error);
    char name[16];
    OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
    CHECK(strcmp(name, "table") == 0);
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), "a string"));
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 8, 8));
    EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, clEnqueueTask(queues[CPU], kernel, 0, NULL, NULL));
    check_arguments(kernel);

    size_t size;
    void *binary = last_binary(program, &size);
    OK(clReleaseProgram(program));
    check_arguments(take_kernel(load_binary(binary, size), "", "gather"));
    free(binary);
}

static void check_empty_program(void)
{
    size_t count = 1;
    cl_program program = build_for_gpu("\n", "", CL_SUCCESS);
    OK(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    EXPECT(0, count);
    OK(clReleaseProgram(program));
}

/* What a kernel prints has been written when clFinish returns. */
static void check_printf(void)
{
    cl_program program = build_for_gpu(
        "kernel void say() { printf(\"item %d\\n\", (int)get_global_id(0)); }", "", CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "say", &error);
    OK(error);
    CHECK(freopen("printed", "w", stdout));
    OK(launch(kernel, 1, 1));
    OK(clFinish(queue));
    OK(fflush(stdout));
    size_t size;
    char *text = read_file("printed", &size);
    CHECK(strcmp(text, "item 0\n") == 0);
    free(text);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
}

static void check_errors(void)
{
    cl_program program = build_for_gpu("kernel void k() { oops; }", "", CL_BUILD_PROGRAM_FAILURE);
    CHECK(strstr(build_log(program), "oops"));
    OK(clReleaseProgram(program));

    CHECK(!load_binary("not a program", 13));
    EXPECT(CL_INVALID_BINARY, error);
    CHECK(strstr(take_reports(), "driver refused"));
    struct container_slice slice = probe_slice("sse42", 1);
    CHECK(!load_slices(&slice, 1));
    EXPECT(CL_INVALID_BINARY, error);
    CHECK(strstr(take_reports(), "no code for this GPU"));
}

void test_gpu_program(void)
{
    open_both();
    check_info();
    check_source_and_its_binary();
    check_arguments(take_kernel(source_program(arguments_source), "", "gather"));
    check_empty_program();
    check_printf();
    check_errors();
}

void test_gpu_no_compiler(void)
{
    use_copy_of_runtime();
    open_both();
    check_info();
    check_source_and_its_binary();
    check_empty_program();
}

static cl_int hide_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                 size_t size, void *value,
                                 size_t *size_ret) // NOLINT(readability-non-const-parameter)
{
    (void)kernel, (void)index, (void)name, (void)size, (void)value, (void)size_ret;
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static cl_int refuse_launch(cl_command_queue on, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint count, const cl_event *list, cl_event *event)
{
    (void)on, (void)kernel, (void)dimensions, (void)offset, (void)global, (void)local;
    (void)count, (void)list, (void)event;
    return CL_OUT_OF_RESOURCES;
}

/* A driver that tells nothing of arguments, as with most binaries, and then one that fails. */
void test_gpu_unhelpful_driver(void)
{
    cl_icd_dispatch *driver = intercept_oclgrind();
    driver->clGetKernelArgInfo = hide_argument_info;
    open_both();
    cl_program program = build_for_gpu(arguments_source, "", CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "gather", &error);
    OK(error);
    OK(clReleaseProgram(program));
    check_arguments(kernel);

    driver->clEnqueueNDRangeKernel = refuse_launch;
    cl_uint word = 0;
    cl_event failed, follower;
    cl_mem buffer = create_buffer(sizeof word, &word);
    kernel = take_kernel(source_program(mix_source), "", "mix_in");
    enqueue_mix(queues[GPU], kernel, buffer, buffer, 1, 1, NULL, &failed);
    enqueue_mix(queues[CPU], kernel, buffer, buffer, 1, 1, failed, &follower);
    EXPECT(CL_OUT_OF_RESOURCES,
           clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
    EXPECT(CL_OUT_OF_RESOURCES, status_of(failed));
    EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &follower));
    CHECK(strstr(take_reports(), "error -5"));
    release_events((cl_event[]){failed, follower}, 2);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

/* One container, given to both devices, with SPIR 1.2 for the GPU. */
void test_gpu_spir_slice(void)
{
    register_oclgrind();
    open_both();
    write_text("k.cl", arguments_source);
    run_ioc((const char *[]){"-device=cpu,gpu", "-arch=spir64", "-input=k.cl", "-ir=k.ir", NULL});
    size_t size;
    unsigned char *binary = read_file("k.ir", &size);
    for (int i = CPU; i <= GPU; i++) {
        cl_program program =
            clCreateProgramWithBinary(context, 2, devices, (size_t[]){size, size},
                                      (const unsigned char *[]){binary, binary}, NULL, &error);
        OK(error);
        queue = queues[i];
        check_arguments(take_kernel(program, "", "gather"));
    }
    free(binary);
}
