/* Many threads in one context: private and shared queues of both kinds, several of them on one
 * sub-device, shared events, and short-lived objects. */
#include "tests/runtime/harness.h"

#include <pthread.h>

enum {
    THREADS = 16,
    ROUNDS = 400,
    GROUPS = 300
};

static cl_device_id sub_device;
static cl_program program;
static cl_mem total;
static atomic_int callbacks_wanted, callbacks_seen;

/* Each round's last command waits for one from another thread. */
static pthread_mutex_t baton_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_event baton;

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    CHECK(status == CL_COMPLETE && status_of(event) == CL_COMPLETE);
    callbacks_seen++;
}

static cl_event add_one(cl_command_queue on, cl_kernel kernel, cl_mem buffer, cl_event after)
{
    cl_event event;
    set_buffer(kernel, 0, buffer);
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, 1, &after,
                              &event));
    OK(clReleaseEvent(after));
    return event;
}

static void run_round(cl_command_queue own, cl_kernel kernel, uint32_t choice)
{
    cl_int values[GROUPS] = {0};
    cl_mem buffer = create_buffer(sizeof values, values);
    cl_event gate = create_user_event();
    OK(clRetainEvent(gate));
    cl_event event = add_one(choice & 1 ? own : queue, kernel, buffer, gate);
    event = add_one(choice & 2 ? own : queue, kernel, buffer, event);
    if (choice & 4) {
        callbacks_wanted++;
        OK(clSetEventCallback(event, CL_COMPLETE, count_callback, NULL));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));

    OK(clEnqueueReadBuffer(own, buffer, (choice & 8) != 0, 0, sizeof values, values, 1, &event,
                           NULL));
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(buffer));
    if (!(choice & 8))
        OK(clFinish(own));
    for (int i = 0; i < GROUPS; i++)
        EXPECT(2, values[i]);

    pthread_mutex_lock(&baton_lock);
    baton = add_one(own, kernel, total, baton);
    pthread_mutex_unlock(&baton_lock);
}

/* It ends while its last command may still be waiting. */
static void *run_thread(void *seed)
{
    uint64_t number = *(uint64_t *)seed;
    cl_command_queue own = clCreateCommandQueue(
        context, number & 1 ? sub_device : device,
        number & 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : CL_QUEUE_PROFILING_ENABLE, &error);
    OK(error);
    cl_kernel kernel = clCreateKernel(program, "add", &error);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
    for (int round = 0; round < ROUNDS; round++) {
        run_round(own, kernel, next_random(seed));
        if (round % 100 == 0)
            EXPECT(round / 100, kernel_result(take_kernel(probe_program(round / 100), "", "tag")));
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(own));
    return NULL;
}

void test_stress(void)
{
    cl_int values[GROUPS] = {0};
    open_device();
    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    OK(clCreateSubDevices(device, one_unit, 1, &sub_device, NULL));
    program = probe_program(1);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    total = create_buffer(sizeof values, values);
    OK(clEnqueueMarker(queue, &baton));

    pthread_t threads[THREADS];
    uint64_t seeds[THREADS];
    for (int i = 0; i < THREADS; i++) {
        seeds[i] = i;
        CHECK(pthread_create(&threads[i], NULL, run_thread, &seeds[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);

    OK(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, sizeof values, values, 1, &baton, NULL));
    for (int i = 0; i < GROUPS; i++)
        EXPECT((long)THREADS * ROUNDS, values[i]);
    await_value(&callbacks_seen, callbacks_wanted);
}
