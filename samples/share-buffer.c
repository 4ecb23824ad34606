/* Passes one buffer between the host, the CPU and a GPU, with no copy commands.
 *
 * usage: share-buffer [-platform=NAME] [BINARY]
 */
#include "samples/pair.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 16384,
    HALF = COUNT / 2,
    TURNS = 4
};

static cl_uint expected[COUNT];

/* Runs the kernel once `after` has ended, and does the same to `model` in C. */
static cl_event advance(const struct host *host, cl_kernel kernel, cl_mem states, cl_uint *model,
                        size_t count, cl_uint increment, cl_event after)
{
    cl_event event = NULL;
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&states));
    CHECK(clSetKernelArg(kernel, 1, sizeof increment, &increment));
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &count, NULL, 1, &after, &event));
    CHECK(clFlush(host->queue));
    for (size_t i = 0; i < count; i++)
        model[i] = model[i] * 1664525u + increment;
    return event;
}

static cl_uint *map(const struct host *host, cl_mem buffer, cl_map_flags flags, cl_uint wait_count,
                    const cl_event *wait_list)
{
    cl_int status = CL_SUCCESS;
    cl_uint *words = clEnqueueMapBuffer(host->queue, buffer, CL_TRUE, flags, 0, sizeof expected,
                                        wait_count, wait_list, NULL, &status);
    host_check(status, "clEnqueueMapBuffer");
    return words;
}

/* A buffer may be mapped through one device's queue and unmapped through the other's. */
static cl_event seed(const struct pair *pair, cl_mem buffer)
{
    cl_event unmapped = NULL;
    cl_uint *words = map(&pair->cpu, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, NULL);
    for (cl_uint i = 0; i < COUNT; i++)
        words[i] = expected[i] = i;
    CHECK(clEnqueueUnmapMemObject(pair->gpu.queue, buffer, words, 0, NULL, &unmapped));
    return unmapped;
}

/* Events alone order the devices; the host does not wait. */
static cl_event take_turns(const struct pair *pair, cl_kernel kernel, cl_mem buffer, cl_event last)
{
    for (cl_uint turn = 0; turn < TURNS; turn++) {
        const struct host *host = turn % 2 ? &pair->cpu : &pair->gpu;
        cl_event next = advance(host, kernel, buffer, expected, COUNT, turn, last);
        CHECK(clReleaseEvent(last));
        last = next;
    }
    return last;
}

/* Two devices may write at the same time, if each has a sub-buffer of its own. */
static void work_together(const struct pair *pair, cl_kernel kernel, cl_mem buffer, cl_event after,
                          cl_event ends[2])
{
    for (size_t i = 0; i < 2; i++) {
        cl_mem half = pair_create_part(buffer, i * sizeof expected / 2, sizeof expected / 2);
        ends[i] = advance(i ? &pair->gpu : &pair->cpu, kernel, half, expected + i * HALF, HALF,
                          TURNS + i, after);
        CHECK(clReleaseMemObject(half));
    }
    CHECK(clReleaseEvent(after));
}

int main(int argc, char **argv)
{
    struct options options =
        options_parse(argc, argv, (struct sample){"[BINARY]", 0, BINARY, SOURCE});
    struct pair pair = pair_open(&options);
    cl_kernel kernel = host_create_kernel(pair.program, "advance");
    cl_mem buffer = host_create_buffer(&pair.cpu, sizeof expected, NULL);

    cl_event ends[2];
    cl_event turns_taken = take_turns(&pair, kernel, buffer, seed(&pair, buffer));
    work_together(&pair, kernel, buffer, turns_taken, ends);

    cl_uint *words = map(&pair.gpu, buffer, CL_MAP_READ, 2, ends);
    for (int i = 0; i < COUNT; i++)
        if (words[i] != expected[i])
            host_fail("word %d is %u, not %u", i, words[i], expected[i]);
    CHECK(clEnqueueUnmapMemObject(pair.cpu.queue, buffer, words, 0, NULL, NULL));
    CHECK(clFinish(pair.cpu.queue));
    printf("Two devices shared %d words, in turns and at once; every word matches C.\n", COUNT);

    CHECK(clReleaseEvent(ends[0]));
    CHECK(clReleaseEvent(ends[1]));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    pair_close(&pair);
    return EXIT_SUCCESS;
}
