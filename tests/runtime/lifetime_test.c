/* The runtime among threads and processes that come and go. */
#include "tests/runtime/harness.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    GROUPS = 256,
    LAUNCHES = 100
};

static cl_kernel add;
static cl_mem sums;

static void open_adder(void)
{
    open_device();
    sums = create_buffer(sizeof(cl_int[GROUPS]), (cl_int[GROUPS]){0});
    add = adding_kernel(sums);
}

static void expect_sums(cl_int expected)
{
    cl_int values[GROUPS];
    read_buffer(sums, sizeof values, values);
    for (int i = 0; i < GROUPS; i++)
        EXPECT(expected, values[i]);
}

static void launch_many(void)
{
    for (int i = 0; i < LAUNCHES; i++)
        OK(launch(add, GROUPS, 1));
}

static void *open_and_launch(void *gate)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);

    open_adder();
    launch_many();
    *(cl_event *)gate = create_user_event();
    OK(clEnqueueBarrierWithWaitList(queue, 1, gate, NULL));
    launch_many();
    return NULL;
}

/* The thread that starts the runtime is pinned to one processor, and ends before its commands. */
void test_thread_exit(void)
{
    pthread_t thread;
    cl_event gate;
    CHECK(pthread_create(&thread, NULL, open_and_launch, &gate) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
    expect_sums(2 * LAUNCHES);

    cpu_set_t all;
    cl_uint units;
    CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    EXPECT(CPU_COUNT(&all), units);
}

static void *wait_for_ever(void *gate)
{
    clWaitForEvents(1, gate);
    return NULL;
}

void test_thread_cancel(void)
{
    static cl_event gate;
    pthread_t thread;
    void *result;
    open_adder();
    gate = create_user_event();
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    launch_many();
    CHECK(pthread_create(&thread, NULL, wait_for_ever, &gate) == 0);
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
    CHECK(result != NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_sums(LAUNCHES);
}

/* The process ends with a kernel that will never end, and with commands behind it. */
void test_exit(void)
{
    static atomic_int arrivals;
    static cl_kernel meet;
    open_adder();
    meet = probe_kernel("meet");
    set_buffer(meet, 0, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, &arrivals, NULL));
    OK(clSetKernelArg(meet, 1, sizeof(cl_int), &(cl_int){2}));
    OK(launch(meet, 1, 1));
    launch_many();
    await_value(&arrivals, 1);
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *calls)
{
    (void)event;
    OK(status);
    ++*(atomic_int *)calls;
}

/* Only the runtime's own threads can get this done. */
static void work_without_waiting(int round)
{
    static atomic_int calls;
    cl_event gate = create_user_event(), end;
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    launch_many();
    OK(clEnqueueMarker(queue, &end));
    OK(clSetEventCallback(end, CL_COMPLETE, count_call, &calls));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await_value(&calls, round);
    expect_sums(round * LAUNCHES);
    OK(clFinish(queue));
    release_events((cl_event[]){gate, end}, 2);
}

void test_fork(void)
{
    open_adder();
    for (int round = 1; round <= 10; round++) {
        work_without_waiting(round);
        await_child(start_child(work_without_waiting, round + 1));
    }
}

static void launch_in_every_way(int count)
{
    cl_command_queue queues[] = {queue, create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    for (int i = 0; i < count; i++) {
        cl_event event;
        cl_command_queue on = queues[i / 100 % 2];
        OK(clEnqueueNDRangeKernel(on, add, 1, NULL, &(size_t){1}, NULL, 0, NULL,
                                  i % 3 ? NULL : &event));
        if (i % 3 == 0)
            OK(clReleaseEvent(event));
        if (i % 100 == 99)
            OK(clFinish(on));
    }
    OK(clReleaseCommandQueue(queues[1]));
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss;
}

/* Threads that start late need some memory. One small block lost in each launch would be 32 MB. */
void test_flat_memory(void)
{
    open_adder();
    launch_in_every_way(50000);
    size_t heap = mallinfo2().uordblks;
    long peak = peak_kilobytes();
    launch_in_every_way(1000000);
    printf("heap %zu to %zu bytes, peak %ld to %ld KiB\n", heap, mallinfo2().uordblks, peak,
           peak_kilobytes());
    CHECK(mallinfo2().uordblks < heap + 1000000 && peak_kilobytes() < peak + 8000);

    cl_int total;
    read_buffer(sums, sizeof total, &total);
    EXPECT(1050000, total);
}
