/* Many threads make, use and release objects in one context. */
#include "tests/memory/memory.h"

#include <pthread.h>

enum {
    THREADS = 16,
    ROUNDS = 40
};

static cl_mem shared_buffer;

static void use_svm(cl_command_queue own, cl_uint tag)
{
    cl_uint *words = clSVMAlloc(context, 0, 64 * sizeof tag, 0), last = 0;
    OK(clEnqueueSVMMemFill(own, words, &tag, sizeof tag, 64 * sizeof tag, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(own, CL_TRUE, &last, &words[63], sizeof last, 0, NULL, NULL));
    OK(clEnqueueSVMFree(own, 1, (void *[]){words}, NULL, NULL, 0, NULL, NULL));
    EXPECT(tag, last);
}

/* The larger ones pass their memory from thread to thread. */
static void use_image(cl_command_queue own, cl_uint tag, size_t height)
{
    const size_t size[] = {1024, 1, 1}, last_row[] = {0, height - 1, 0};
    cl_uint row[1024];
    cl_mem image = create_2d(0, (cl_image_format){CL_R, CL_UNSIGNED_INT32}, size[0], height);
    OK(clEnqueueFillImage(own, image, (cl_uint[4]){tag}, last_row, size, 0, NULL, NULL));
    OK(clEnqueueReadImage(own, image, CL_FALSE, last_row, size, 0, 0, row, 0, NULL, NULL));
    OK(clReleaseMemObject(image));
    OK(clFinish(own));
    CHECK(row[0] == tag && row[1023] == tag);
}

static void use_view(cl_command_queue own)
{
    size_t pitch;
    cl_mem view = create_image(0, rgba_bytes, desc_2d(2, 2, shared_buffer), NULL);
    CHECK(clEnqueueMapImage(own, view, CL_TRUE, CL_MAP_READ, corner, (size_t[]){2, 2, 1}, &pitch,
                            NULL, 0, NULL, NULL, &error));
    EXPECT(1, memory_info(view, CL_MEM_MAP_COUNT));
    OK(clReleaseMemObject(view));
}

static void *work(void *state)
{
    cl_command_queue own = create_queue(0);
    for (int round = 0; round < ROUNDS; round++) {
        use_svm(own, next_random(state));
        use_image(own, next_random(state), 1 + next_random(state) % 700);
        use_view(own);
        OK(clReleaseSampler(clCreateSamplerWithProperties(context, NULL, &error)));
    }
    OK(clReleaseCommandQueue(own));
    return NULL;
}

void test_threads(void)
{
    pthread_t threads[THREADS];
    uint64_t seeds[THREADS];
    open_device();
    shared_buffer = create_buffer(16, NULL);
    for (int i = 0; i < THREADS; i++) {
        seeds[i] = i;
        OK(pthread_create(&threads[i], NULL, work, &seeds[i]));
    }
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    OK(clReleaseMemObject(shared_buffer));
}
