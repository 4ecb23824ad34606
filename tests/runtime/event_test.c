/* Events and the order of commands. What would wrongly block here hangs, and ctest ends it. */
#include "tests/runtime/harness.h"

#include <pthread.h>
#include <unistd.h>

static cl_event fill(cl_command_queue on, cl_mem buffer, cl_int value, cl_event after)
{
    cl_event event;
    OK(clEnqueueFillBuffer(on, buffer, &value, 4, 0, 4, after ? 1 : 0, after ? &after : NULL,
                           &event));
    return event;
}

static cl_int first_int(cl_mem buffer)
{
    cl_int value;
    read_buffer(buffer, sizeof value, &value);
    return value;
}

static void check_order_across_queues(cl_mem buffer)
{
    cl_command_queue other = create_queue(0);
    cl_event gate = create_user_event(), marker;
    cl_event first = fill(other, buffer, 1, gate);
    OK(clEnqueueBarrierWithWaitList(queue, 2, (cl_event[]){first, first}, NULL));
    cl_event second = fill(queue, buffer, 2, NULL);
    OK(clEnqueueMarker(queue, &marker));
    OK(clReleaseCommandQueue(other));
    usleep(2000);
    CHECK(status_of(first) > CL_RUNNING && status_of(second) > CL_RUNNING);

    EXPECT(CL_INVALID_VALUE, clSetUserEventStatus(gate, CL_RUNNING));
    EXPECT(CL_INVALID_EVENT, clSetUserEventStatus(first, CL_COMPLETE));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &marker));
    CHECK(status_of(first) == CL_COMPLETE && status_of(second) == CL_COMPLETE);
    EXPECT(2, first_int(buffer));

    EXPECT(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL));
    EXPECT(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(queue, 0, &gate, NULL));
    EXPECT(CL_INVALID_EVENT_WAIT_LIST,
           clEnqueueMarkerWithWaitList(queue, 1, (cl_event[]){NULL}, NULL));
    release_events((cl_event[]){gate, first, second, marker}, 4);
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *note)
{
    CHECK(status_of(event) <= status);
    atomic_store((atomic_int *)note, status);
}

static void check_failure_spreads(cl_mem buffer)
{
    cl_event gate = create_user_event(), before = fill(queue, buffer, 3, NULL);
    cl_event first = fill(queue, buffer, 4, gate), second = fill(queue, buffer, 5, first);
    atomic_int seen = 99;
    OK(clSetEventCallback(second, CL_COMPLETE, note_status, &seen));
    OK(clSetUserEventStatus(gate, -1));
    EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &second));
    CHECK(status_of(gate) == -1 && status_of(first) < 0 && status_of(second) < 0);
    await_value(&seen, status_of(second));

    cl_int value;
    EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
           clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, &gate, NULL));
    EXPECT(3, first_int(buffer));
    release_events((cl_event[]){gate, before, first, second}, 4);
}

static pthread_mutex_t application_lock = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK lock_and_finish(cl_event event, cl_int status, void *done)
{
    (void)event;
    (void)status;
    pthread_mutex_lock(&application_lock);
    pthread_mutex_unlock(&application_lock);
    OK(clFinish(queue));
    atomic_store((atomic_int *)done, 1);
}

static void check_callbacks(cl_mem buffer)
{
    cl_event gate = create_user_event(), event = fill(queue, buffer, 6, gate);
    atomic_int seen[] = {99, 99, 99}, late = 99, done = 0;
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        OK(clSetEventCallback(event, status, note_status, &seen[status]));
    OK(clSetEventCallback(event, CL_COMPLETE, lock_and_finish, &done));
    EXPECT(CL_INVALID_VALUE, clSetEventCallback(event, CL_QUEUED, note_status, &late));
    OK(clReleaseEvent(event));

    pthread_mutex_lock(&application_lock);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    pthread_mutex_unlock(&application_lock);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        await_value(&seen[status], status);
    await_value(&done, 1);

    OK(clSetEventCallback(gate, CL_COMPLETE, note_status, &late));
    await_value(&late, CL_COMPLETE);
    OK(clReleaseEvent(gate));
}

static void check_profiling(cl_mem buffer)
{
    cl_command_queue timed = create_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = create_user_event(), untimed = fill(queue, buffer, 7, NULL);
    cl_event events[] = {fill(timed, buffer, 8, gate), fill(timed, buffer, 9, NULL), gate, untimed};
    cl_ulong time, latest = 1;
    for (size_t i = 0; i < COUNT(events); i++)
        EXPECT(CL_PROFILING_INFO_NOT_AVAILABLE,
               clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, 8, &time, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(timed));

    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
        OK(clGetEventProfilingInfo(events[0], name, sizeof time, &time, NULL));
        CHECK(time >= latest);
        latest = time;
    }
    OK(clGetEventProfilingInfo(events[1], CL_PROFILING_COMMAND_START, sizeof time, &time, NULL));
    CHECK(time >= latest);
    release_events(events, COUNT(events));
    OK(clReleaseCommandQueue(timed));
}

/* The kernel cannot end until the host lets it, and the host never waits in OpenCL. */
static void check_progress(void)
{
    atomic_int arrivals = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, &arrivals, &error);
    cl_kernel kernel = probe_kernel("meet");
    set_buffer(kernel, 0, buffer);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){2}));
    for (useconds_t idle = 0; idle < 3000; idle += 100) {
        cl_event event;
        atomic_store(&arrivals, 0);
        usleep(idle);
        OK(clEnqueueTask(queue, kernel, 0, NULL, &event));
        OK(clFlush(queue));
        await_value(&arrivals, 1);
        EXPECT(CL_RUNNING, status_of(event));
        atomic_fetch_add(&arrivals, 1);
        while (status_of(event) != CL_COMPLETE)
            usleep(100);
        OK(clReleaseEvent(event));
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

void test_event(void)
{
    open_device();
    cl_mem buffer = create_buffer(4, NULL);
    check_order_across_queues(buffer);
    check_failure_spreads(buffer);
    check_callbacks(buffer);
    check_profiling(buffer);
    check_progress();
    OK(clReleaseMemObject(buffer));
}
