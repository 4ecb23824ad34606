/* Long chains in which each callback, or each command, causes the next. */
#include "tests/runtime/harness.h"

#include <pthread.h>

enum {
    LENGTH = 20000
};

static atomic_int left;
static _Thread_local int depth;
static cl_command_queue pair[2];
static cl_mem buffer;

/* Runs the next link, which must not call back before it returns. */
static void go_on(void (*add_link)(void))
{
    CHECK(++depth == 1);
    if (left > 1)
        add_link();
    depth--;
    left--;
}

static void run_chain(void (*add_link)(void))
{
    left = LENGTH;
    add_link();
    await_value(&left, 0);
}

#define GO_ON(name, add_link, ...)                                                                 \
    static void add_link(void);                                                                    \
    static void CL_CALLBACK name(__VA_ARGS__)                                                      \
    {                                                                                              \
        go_on(add_link);                                                                           \
    }
#define UNUSED __attribute__((unused))

GO_ON(after_fill, add_fill, UNUSED cl_event event, UNUSED cl_int status, UNUSED void *data)
GO_ON(after_buffer, add_buffer, UNUSED cl_mem memory, UNUSED void *data)
GO_ON(after_context, add_context, UNUSED cl_context old, UNUSED void *data)
GO_ON(after_build, add_build, UNUSED cl_program program, UNUSED void *data)
GO_ON(after_native, add_native, UNUSED void *data)
GO_ON(after_free, add_free, UNUSED cl_command_queue on, UNUSED cl_uint count,
      UNUSED void **pointers, UNUSED void *data)

static void add_fill(void)
{
    cl_event event;
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){0}, 4, 0, 4, 0, NULL, &event));
    OK(clSetEventCallback(event, CL_COMPLETE, after_fill, NULL));
    OK(clReleaseEvent(event));
}

static void add_buffer(void)
{
    cl_mem memory = create_buffer(4, NULL);
    OK(clSetMemObjectDestructorCallback(memory, after_buffer, NULL));
    OK(clReleaseMemObject(memory));
}

static void add_context(void)
{
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OK(clSetContextDestructorCallback(own, after_context, NULL));
    OK(clReleaseContext(own));
}

static cl_program built;

static void add_build(void)
{
    OK(clBuildProgram(built, 0, NULL, NULL, after_build, NULL));
}

static void add_native(void)
{
    OK(clEnqueueNativeKernel(queue, after_native, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
}

static void add_free(void)
{
    OK(clEnqueueSVMFree(queue, 0, NULL, after_free, NULL, 0, NULL, NULL));
}

/* Nothing runs until the last is enqueued, and then each sets the next free. */
static void check_dependencies(cl_int outcome)
{
    cl_event gate = create_user_event(), last = gate;
    OK(clRetainEvent(gate));
    for (int i = 0; i < LENGTH; i++) {
        cl_event before = last;
        OK(clEnqueueMarkerWithWaitList(pair[i % 2], 1, &before, &last));
        OK(clReleaseEvent(before));
    }
    OK(clSetUserEventStatus(gate, outcome));
    EXPECT(outcome ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS,
           clWaitForEvents(1, &last));
    release_events((cl_event[]){gate, last}, 2);
}

static void CL_CALLBACK count_down(UNUSED cl_event event, UNUSED cl_int status, void *place)
{
    EXPECT((intptr_t)place, left--);
}

static void check_order_on_one_event(void)
{
    cl_event gate = create_user_event();
    left = LENGTH;
    for (intptr_t place = LENGTH; place > 0; place--) {
        if (place == LENGTH / 2)
            OK(clSetUserEventStatus(gate, CL_COMPLETE));
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        OK(clSetEventCallback(gate, CL_COMPLETE, count_down, (void *)place));
    }
    await_value(&left, 0);
    OK(clReleaseEvent(gate));
}

/* Its stack has no room for a frame for each link. */
static void *run_chains(void *unused)
{
    void (*const kinds[])(void) = {add_fill,  add_buffer, add_context,
                                   add_build, add_native, add_free};
    for (size_t i = 0; i < COUNT(kinds); i++)
        run_chain(kinds[i]);
    check_dependencies(CL_COMPLETE);
    check_dependencies(-1);
    check_order_on_one_event();
    return unused;
}

void test_chain(void)
{
    open_device();
    buffer = create_buffer(4, NULL);
    built = probe_program(1);
    pair[0] = queue;
    pair[1] = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    pthread_attr_t attributes;
    pthread_t thread;
    OK(pthread_attr_init(&attributes));
    OK(pthread_attr_setstacksize(&attributes, 256 << 10));
    OK(pthread_create(&thread, &attributes, run_chains, NULL));
    OK(pthread_join(thread, NULL));
    OK(pthread_attr_destroy(&attributes));
}
