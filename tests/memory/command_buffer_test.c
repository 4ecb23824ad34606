/* cl_khr_command_buffer. The types are those of revision 0.9.8, which the headers may lack. */
#include "tests/memory/memory.h"
#include "tests/runtime/gpu_harness.h"

#define WHERE cl_command_buffer_khr, cl_command_queue, const cl_properties *
#define WHEN cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, void *

typedef cl_int record_launch(WHERE, cl_kernel, cl_uint, const size_t *, const size_t *,
                             const size_t *, WHEN);
typedef cl_int record_fill(WHERE, cl_mem, const void *, size_t, size_t, size_t, WHEN);
typedef cl_int record_copy(WHERE, cl_mem, cl_mem, size_t, size_t, size_t, WHEN);
typedef cl_int record_barrier(WHERE, WHEN);

enum {
    ITEMS = 5000,
    SIZE = ITEMS * sizeof(cl_uint),
    STEPS = 3,
    REPLAYS = 20
};

static void check_refusals(void)
{
    USE(clCreateCommandBufferKHR);
    USE(clFinalizeCommandBufferKHR);
    USE(clEnqueueCommandBufferKHR);
    USE(clReleaseCommandBufferKHR);
    EXTENSION(record_barrier, clCommandBarrierWithWaitListKHR);
    EXTENSION(record_copy, clCommandCopyBufferKHR);
    REFUSED(CL_INVALID_VALUE, clCreateCommandBufferKHR(0, &queue, NULL, &error));
    cl_command_buffer_khr buffer = clCreateCommandBufferKHR(1, &queue, NULL, &error);
    cl_sync_point_khr unknown = 1;
    EXPECT(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
           clCommandBarrierWithWaitListKHR(buffer, NULL, NULL, 1, &unknown, NULL, NULL));
    EXPECT(CL_INVALID_COMMAND_QUEUE,
           clCommandBarrierWithWaitListKHR(buffer, queue, NULL, 0, NULL, NULL, NULL));
    EXPECT(CL_INVALID_MEM_OBJECT,
           clCommandCopyBufferKHR(buffer, NULL, NULL, NULL, NULL, 0, 0, 4, 0, NULL, NULL, NULL));
    EXPECT(CL_INVALID_OPERATION, clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, NULL));
    OK(clFinalizeCommandBufferKHR(buffer));
    EXPECT(CL_INVALID_OPERATION, clFinalizeCommandBufferKHR(buffer));
    EXPECT(CL_INVALID_OPERATION,
           clCommandBarrierWithWaitListKHR(buffer, NULL, NULL, 0, NULL, NULL, NULL));
    OK(clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, NULL));
    OK(clReleaseCommandBufferKHR(buffer));
    OK(clFinish(queue));
}

/* Fills a buffer with 9, mixes it into `state` with each k in turn, and copies that to `result`.
 * Only the command buffer keeps the kernel and the filled buffer alive. */
static cl_command_buffer_khr record(cl_command_queue on, cl_mem state, cl_mem result)
{
    USE(clCreateCommandBufferKHR);
    USE(clFinalizeCommandBufferKHR);
    EXTENSION(record_launch, clCommandNDRangeKernelKHR);
    EXTENSION(record_fill, clCommandFillBufferKHR);
    EXTENSION(record_copy, clCommandCopyBufferKHR);
    cl_command_buffer_khr buffer = clCreateCommandBufferKHR(1, &on, NULL, &error);
    cl_kernel mix = take_kernel(source_program(mix_source), "", "mix_in");
    cl_mem in = create_buffer(SIZE, NULL);
    cl_sync_point_khr point;
    OK(clCommandFillBufferKHR(buffer, NULL, NULL, in, &(cl_uint){9}, sizeof(cl_uint), 0, SIZE, 0,
                              NULL, &point, NULL));
    set_buffer(mix, 0, state);
    set_buffer(mix, 1, in);
    for (cl_uint k = 0; k < STEPS; k++) {
        OK(clSetKernelArg(mix, 2, sizeof k, &k));
        OK(clCommandNDRangeKernelKHR(buffer, NULL, NULL, mix, 1, NULL, &(size_t){ITEMS}, NULL, 1,
                                     &point, &point, NULL));
    }
    OK(clCommandCopyBufferKHR(buffer, NULL, NULL, state, result, 0, 0, SIZE, 1, &point, NULL,
                              NULL));
    OK(clFinalizeCommandBufferKHR(buffer));
    OK(clReleaseKernel(mix));
    OK(clReleaseMemObject(in));
    return buffer;
}

/* `queue` writes the state first and reads the result, and may be another device's than `on`. */
static void check_replays(cl_command_queue on, cl_command_queue substitute)
{
    USE(clEnqueueCommandBufferKHR);
    USE(clReleaseCommandBufferKHR);
    static cl_uint expected[ITEMS], got[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        expected[i] = i;
    cl_mem state = create_buffer(SIZE, NULL), result = create_buffer(SIZE, NULL);
    cl_command_buffer_khr buffer = record(on, state, result);
    OK(clEnqueueWriteBuffer(queue, state, CL_TRUE, 0, SIZE, expected, 0, NULL, NULL));

    cl_event events[1 + REPLAYS] = {create_user_event()};
    for (int n = 0; n < REPLAYS; n++)
        OK(clEnqueueCommandBufferKHR(n % 2, n % 2 ? &substitute : NULL, buffer, 1, &events[n],
                                     &events[n + 1]));
    OK(clReleaseCommandBufferKHR(buffer));
    CHECK(status_of(events[1]) > CL_RUNNING);
    OK(clSetUserEventStatus(events[0], CL_COMPLETE));
    OK(clWaitForEvents(1, &events[REPLAYS]));
    read_buffer(result, SIZE, got);
    for (cl_uint i = 0; i < ITEMS; i++) {
        for (cl_uint n = 0; n < REPLAYS * STEPS; n++)
            expected[i] = mixed(expected[i], 9, n % STEPS);
        EXPECT(expected[i], got[i]);
    }
    release_events(events, COUNT(events));
    OK(clReleaseMemObject(state));
    OK(clReleaseMemObject(result));
}

void test_command_buffer(void)
{
    open_device();
    check_refusals();
    cl_command_queue unordered = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    check_replays(queue, unordered);
    check_replays(unordered, queue);
    OK(clReleaseCommandQueue(unordered));
    close_device();
}

void test_command_buffer_among_gpus(void)
{
    register_oclgrind();
    open_both();
    USE(clCreateCommandBufferKHR);
    REFUSED(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR,
            clCreateCommandBufferKHR(1, &queues[GPU], NULL, &error));
    check_replays(queues[CPU], queues[CPU]);
}
