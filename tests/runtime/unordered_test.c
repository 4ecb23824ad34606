/* Out-of-order queues. What would wrongly block here hangs, and ctest ends it. */
#include "tests/runtime/harness.h"

#include <unistd.h>

enum {
    COMMANDS = 3000,
    GROUPS = 64
};

enum kind {
    LAUNCH,
    MARKER,
    BARRIER
};

static cl_kernel add;

static cl_event enqueue(enum kind kind, cl_event after)
{
    cl_event event;
    const cl_event *list = after ? &after : NULL;
    cl_uint count = after ? 1 : 0;
    if (kind == LAUNCH)
        OK(clEnqueueNDRangeKernel(queue, add, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, count, list,
                                  &event));
    else if (kind == MARKER)
        OK(clEnqueueMarkerWithWaitList(queue, count, list, &event));
    else
        OK(clEnqueueBarrierWithWaitList(queue, count, list, &event));
    return event;
}

static void check_what_waits(void)
{
    cl_event gate = create_user_event(), held = enqueue(LAUNCH, gate);
    cl_event overtaker = enqueue(LAUNCH, NULL), of_all = enqueue(MARKER, NULL);
    cl_event of_one = enqueue(MARKER, overtaker), narrow = enqueue(BARRIER, overtaker);
    cl_event past_narrow = enqueue(LAUNCH, NULL), wide = enqueue(BARRIER, NULL);
    cl_event past_wide = enqueue(LAUNCH, NULL), second = enqueue(BARRIER, overtaker);
    cl_event past_second = enqueue(LAUNCH, NULL);

    cl_event free_ones[] = {overtaker, of_one, narrow, past_narrow};
    cl_event blocked[] = {held, of_all, wide, past_wide, second, past_second};
    OK(clWaitForEvents(COUNT(free_ones), free_ones));
    usleep(2000);
    for (size_t i = 0; i < COUNT(blocked); i++)
        CHECK(status_of(blocked[i]) > CL_RUNNING);

    /* A failure spreads only through wait lists. */
    OK(clSetUserEventStatus(gate, -1));
    OK(clFinish(queue));
    CHECK(status_of(held) < 0);
    for (size_t i = 1; i < COUNT(blocked); i++)
        EXPECT(CL_COMPLETE, status_of(blocked[i]));
    release_events(free_ones, COUNT(free_ones));
    release_events(blocked, COUNT(blocked));
    OK(clReleaseEvent(gate));
}

/* Neither kernel ends until both have started. */
static void check_commands_overlap(void)
{
    cl_kernel meet = probe_kernel("meet");
    cl_mem arrivals = create_buffer(sizeof(cl_int), &(cl_int){0});
    set_buffer(meet, 0, arrivals);
    for (cl_int total = 2; total <= 20; total += 2) {
        OK(clSetKernelArg(meet, 1, sizeof total, &total));
        OK(launch(meet, 1, 1));
        OK(launch(meet, 1, 1));
        OK(clFinish(queue));
    }
    OK(clReleaseMemObject(arrivals));
    OK(clReleaseKernel(meet));
}

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    cl_ulong time;
    OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

/* Returns the number of launches. */
static int check_random_graph(void)
{
    static cl_event events[COMMANDS], awaited[COMMANDS];
    static enum kind kinds[COMMANDS];
    uint64_t seed = 1;
    int launches = 0;
    for (uint32_t i = 0; i < COMMANDS; i++) {
        uint32_t choice = next_random(&seed) % 16, back = next_random(&seed) % 16 + 1;
        kinds[i] = choice <= BARRIER ? (enum kind)choice : LAUNCH;
        awaited[i] = back <= i && back <= 8 ? events[i - back] : NULL;
        events[i] = enqueue(kinds[i], awaited[i]);
        launches += kinds[i] == LAUNCH;
    }
    OK(clFinish(queue));

    cl_ulong barrier_end = 0, latest_end = 0;
    for (int i = 0; i < COMMANDS; i++) {
        cl_ulong start = time_of(events[i], CL_PROFILING_COMMAND_START);
        cl_ulong end = time_of(events[i], CL_PROFILING_COMMAND_COMPLETE);
        CHECK(start >= barrier_end);
        if (awaited[i])
            CHECK(start >= time_of(awaited[i], CL_PROFILING_COMMAND_END));
        else if (kinds[i] != LAUNCH)
            CHECK(start >= latest_end);
        barrier_end = kinds[i] == BARRIER ? end : barrier_end;
        latest_end = end > latest_end ? end : latest_end;
    }
    release_events(events, COMMANDS);
    return launches;
}

void test_unordered(void)
{
    cl_int sums[GROUPS] = {0};
    open_device();
    OK(clSetCommandQueueProperty(
        queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE, CL_TRUE, NULL));
    cl_mem buffer = create_buffer(sizeof sums, sums);
    add = adding_kernel(buffer);

    check_what_waits();
    check_commands_overlap();
    int launches = 4 + check_random_graph();
    read_buffer(buffer, sizeof sums, sums);
    for (int i = 0; i < GROUPS; i++)
        EXPECT(launches, sums[i]);
    OK(clReleaseKernel(add));
    OK(clReleaseMemObject(buffer));
}
