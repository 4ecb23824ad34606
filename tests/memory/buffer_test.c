/* What OpenCL 3.0 adds to buffers. The rest is in tests/runtime/buffer_test.c. */
#include "tests/memory/memory.h"

static void check_properties(void)
{
    cl_mem_properties list[] = {CL_MEM_FLAGS, 0, 0}, kept = 1;
    size_t size;
    REFUSED(CL_INVALID_PROPERTY, clCreateBufferWithProperties(context, list, 0, 4, NULL, &error));
    cl_mem buffer = clCreateBufferWithProperties(context, &list[2], 0, 4, NULL, &error);
    OK(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof kept, &kept, &size));
    CHECK(size == sizeof kept && kept == 0);
    OK(clReleaseMemObject(buffer));
}

static void check_empty_copies(void)
{
    char text[4] = "abc";
    cl_event event;
    cl_mem buffer = create_buffer(sizeof text, "xyz");
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 0, text, 0, NULL, &event));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 4, 0, text, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 1, 1, 0, 0, NULL, NULL));
    CHECK(status_of(event) == CL_COMPLETE && strcmp(text, "abc") == 0);
    EXPECT(CL_INVALID_VALUE, clEnqueueCopyBuffer(queue, buffer, buffer, 5, 0, 0, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, 1, 0, 0, NULL, 0, NULL, NULL));
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(buffer));
}

/* Each takes the memory of the one before. */
static void check_large_buffers_start_as_zeros(void)
{
    enum {
        WORDS = 3 << 18
    };
    for (cl_uint round = 1; round <= 3; round++) {
        size_t count = WORDS - 1000 * (size_t)round, set = 0;
        cl_mem buffer = create_buffer(count * sizeof round, NULL);
        cl_uint *words = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            count * sizeof round, 0, NULL, NULL, NULL);
        for (size_t i = 0; i < count; i++) {
            set += words[i] != 0;
            words[i] = round;
        }
        CHECK(set == 0);
        OK(clEnqueueUnmapMemObject(queue, buffer, words, 0, NULL, NULL));
        OK(clFinish(queue));
        OK(clReleaseMemObject(buffer));
    }
}

void test_buffer_3_0(void)
{
    open_device();
    check_properties();
    check_empty_copies();
    check_large_buffers_start_as_zeros();
}
