/* How many bytes cross to and from the GPU, counted inside Oclgrind's driver. */
#include "tests/runtime/gpu_harness.h"

enum {
    WORDS = 256,
    SIZE = WORDS * 4,
    HALF = SIZE / 2
};

static cl_icd_dispatch real;
static atomic_long uploaded, downloaded;
static atomic_int gpu_is_held, gpu_is_inside, waits;

#define MOVED(up, down)                                                                            \
    (OK(clFinish(queues[CPU])), OK(clFinish(queues[GPU])),                                         \
     EXPECT(up, atomic_exchange(&uploaded, 0)), EXPECT(down, atomic_exchange(&downloaded, 0)))

static cl_int count_write(cl_command_queue on, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, const void *from, cl_uint count, const cl_event *list,
                          cl_event *event)
{
    uploaded += (long)size;
    return real.clEnqueueWriteBuffer(on, buffer, blocking, offset, size, from, count, list, event);
}

static cl_int count_read(cl_command_queue on, cl_mem buffer, cl_bool blocking, size_t offset,
                         size_t size, void *to, cl_uint count, const cl_event *list,
                         cl_event *event)
{
    downloaded += (long)size;
    return real.clEnqueueReadBuffer(on, buffer, blocking, offset, size, to, count, list, event);
}

static cl_int finish_when_let_go(cl_command_queue on)
{
    waits++;
    gpu_is_inside = 1;
    await_value(&gpu_is_held, 0);
    return real.clFinish(on);
}

static void map_and_unmap(cl_mem buffer, cl_map_flags flags, size_t size)
{
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL, &error);
    OK(error);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}

/* The CPU finishes its part of a buffer while the GPU is still busy with the other. */
static void check_overlap(cl_kernel mix, cl_mem low, cl_mem high, cl_mem in)
{
    gpu_is_inside = 0;
    gpu_is_held = 1;
    enqueue_mix(queues[GPU], mix, high, in, 1, WORDS / 2, NULL, NULL);
    await_value(&gpu_is_inside, 1);
    enqueue_mix(queues[CPU], mix, low, in, 1, WORDS / 2, NULL, NULL);
    OK(clFinish(queues[CPU]));
    gpu_is_held = 0;
    MOVED(0, 0);
}

static void check_one_wait_for_many_launches(cl_kernel mix, cl_mem out, cl_mem in)
{
    cl_event gate = create_user_event();
    for (int i = 0; i < 5; i++)
        enqueue_mix(queues[GPU], mix, out, in, 1, WORDS, gate, NULL);
    waits = 0;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    MOVED(0, 0);
    EXPECT(1, waits);
    OK(clReleaseEvent(gate));
}

/* Built by ioc for both devices, so that each slice says what the kernels write. */
static cl_program load_for_both(const char *source)
{
    size_t size;
    write_text("k.cl", source);
    run_ioc((const char *[]){"-device=cpu,gpu", "-arch=spir64", "-input=k.cl", "-ir=k.ir", NULL});
    unsigned char *binary = read_file("k.ir", &size);
    cl_program program =
        clCreateProgramWithBinary(context, 2, devices, (size_t[]){size, size},
                                  (const unsigned char *[]){binary, binary}, NULL, &error);
    OK(error);
    free(binary);
    return program;
}

/* Each device adds one, and must see what the other wrote. */
static void check_cast_from_const(cl_program program, cl_mem_flags flags)
{
    cl_kernel kernel = take_kernel(program, "", "k");
    cl_int value = 0;
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, 4, &value, &error);
    set_buffer(kernel, 0, buffer);
    for (int i = 0; i < 4; i++) {
        queue = queues[i % 2];
        OK(launch(kernel, 1, 1));
        OK(clFinish(queue));
    }
    read_buffer(buffer, sizeof value, &value);
    EXPECT(4, value);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

static void check_casts_from_const(void)
{
    static const char source[] = "kernel void k(global const int *p) { ++*(global int *)p; }";
    check_cast_from_const(source_program(source), CL_MEM_READ_WRITE);
    check_cast_from_const(load_for_both(source), CL_MEM_READ_WRITE);
    check_cast_from_const(load_for_both(source), CL_MEM_READ_ONLY);
}

void test_gpu_moves(void)
{
    cl_icd_dispatch *driver = intercept_oclgrind();
    real = *driver;
    driver->clEnqueueWriteBuffer = count_write;
    driver->clEnqueueReadBuffer = count_read;
    driver->clFinish = finish_when_let_go;
    open_both();
    cl_kernel mix = take_kernel(load_for_both(mix_source), "", "mix_in");
    cl_uint words[WORDS] = {0};
    cl_mem in = create_buffer(SIZE, words), out = create_buffer(SIZE, NULL);
    cl_mem low = create_part(out, 0, HALF), high = create_part(out, HALF, HALF);

    read_buffer(in, SIZE, words);
    MOVED(0, 0);
    enqueue_mix(queues[GPU], mix, out, in, 1, WORDS, NULL, NULL);
    enqueue_mix(queues[GPU], mix, out, in, 1, WORDS, NULL, NULL);
    MOVED(SIZE, 0);
    check_one_wait_for_many_launches(mix, out, in);
    enqueue_mix(queues[CPU], mix, low, in, 1, WORDS / 2, NULL, NULL);
    MOVED(0, HALF);
    check_overlap(mix, low, high, in);

    map_and_unmap(out, CL_MAP_READ, SIZE);
    MOVED(0, HALF);
    enqueue_mix(queues[GPU], mix, out, in, 1, WORDS, NULL, NULL);
    MOVED(HALF, 0);
    map_and_unmap(out, CL_MAP_WRITE_INVALIDATE_REGION, 40);
    OK(clEnqueueMigrateMemObjects(queue, 1, &out, 0, 0, NULL, NULL));
    MOVED(40, 0);
    OK(clEnqueueFillBuffer(queues[CPU], out, words, 4, 0, SIZE, 0, NULL, NULL));
    MOVED(0, 0);
    OK(clEnqueueCopyBuffer(queue, in, out, 0, 0, SIZE, 0, NULL, NULL));
    MOVED(0, 0);
    read_buffer(out, 12, words);
    MOVED(0, 12);
    OK(clReleaseKernel(mix));
    const cl_mem buffers[] = {low, high, in, out};
    for (size_t i = 0; i < COUNT(buffers); i++)
        OK(clReleaseMemObject(buffers[i]));
    check_casts_from_const();
}
