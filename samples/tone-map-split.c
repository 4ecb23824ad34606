/* Tone-maps the frames of a fade-in on the CPU and a GPU at once. Each device writes its own
 * sub-buffer of one image, and the cut between them follows the speeds measured on the frame
 * before.
 *
 * usage: tone-map-split [-platform=NAME] INPUT.png OUTPUT.png [BINARY]
 */
#include "samples/pair.h"
#include "samples/tone.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 8,
    IN_PIXEL = sizeof(cl_float4),
    OUT_PIXEL = sizeof(cl_uchar4)
};

struct job {
    struct pair pair;
    cl_kernel kernel;
    cl_mem in, out;
    size_t pixel_count;
    uint8_t *result;
};

/* One device's pixels in one frame. */
struct part {
    size_t first, count;
    cl_event mapped, read;
};

static void start_part(const struct job *job, cl_command_queue queue, struct part *part)
{
    if (part->count == 0)
        return;
    cl_mem out = pair_create_part(job->out, part->first * OUT_PIXEL, part->count * OUT_PIXEL);
    cl_mem in = pair_create_part(job->in, part->first * IN_PIXEL, part->count * IN_PIXEL);
    CHECK(clSetKernelArg(job->kernel, 0, sizeof(cl_mem), (void *)&out));
    CHECK(clSetKernelArg(job->kernel, 1, sizeof(cl_mem), (void *)&in));
    CHECK(clEnqueueNDRangeKernel(queue, job->kernel, 1, NULL, &part->count, NULL, 0, NULL,
                                 &part->mapped));
    CHECK(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, part->count * OUT_PIXEL,
                              job->result + part->first * OUT_PIXEL, 0, NULL, &part->read));
    CHECK(clFlush(queue));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseMemObject(in));
}

/* Returns the milliseconds from the kernel's start until its pixels were in the host's memory. */
static double finish_part(const struct part *part)
{
    if (part->count == 0)
        return 0;
    cl_ulong start = 0, end = 0;
    CHECK(clWaitForEvents(2, (cl_event[]){part->mapped, part->read}));
    CHECK(clGetEventProfilingInfo(part->mapped, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                  NULL));
    CHECK(clGetEventProfilingInfo(part->read, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(part->mapped));
    CHECK(clReleaseEvent(part->read));
    return (double)(end - start) * 1e-6;
}

/* Where the image allows, each device keeps some pixels, so that its speed can still be measured.
 */
static size_t choose_cut(const struct job *job, double gpu_share)
{
    size_t unit = job->pair.alignment, most = (job->pixel_count - 1) / unit;
    size_t units = (size_t)fmax(1, round(gpu_share * (double)job->pixel_count / (double)unit));
    return (units < most ? units : most) * unit;
}

/* Returns the GPU's share with which both devices would have finished together. */
static double run_frame(const struct job *job, struct curve curve, double gpu_share)
{
    size_t cut = choose_cut(job, gpu_share);
    struct part gpu = {.count = cut}, cpu = {.first = cut, .count = job->pixel_count - cut};
    CHECK(clSetKernelArg(job->kernel, 2, sizeof curve.exposure, &curve.exposure));
    CHECK(clSetKernelArg(job->kernel, 3, sizeof curve.white, &curve.white));
    start_part(job, job->pair.gpu.queue, &gpu);
    start_part(job, job->pair.cpu.queue, &cpu);
    double cpu_time = finish_part(&cpu), gpu_time = finish_part(&gpu);

    printf("CPU %9zu pixels in %8.3f ms, GPU %9zu pixels in %8.3f ms\n", cpu.count, cpu_time,
           gpu.count, gpu_time);
    if (cpu_time <= 0 || gpu_time <= 0)
        return gpu_share;
    double cpu_speed = (double)cpu.count / cpu_time, gpu_speed = (double)gpu.count / gpu_time;
    return gpu_speed / (cpu_speed + gpu_speed);
}

int main(int argc, char **argv)
{
    struct options options = options_parse(
        argc, argv, (struct sample){"INPUT.png OUTPUT.png [BINARY]", 2, BINARY, SOURCE});
    struct image image = image_read(options.files[0]);
    struct job job = {.pair = pair_open(&options), .pixel_count = image.width * image.height};
    job.kernel = host_create_kernel(job.pair.program, "tone_map");
    job.in = host_create_buffer(&job.pair.cpu, job.pixel_count * IN_PIXEL, image.pixels);
    job.out = host_create_buffer(&job.pair.cpu, job.pixel_count * OUT_PIXEL, NULL);
    job.result = host_allocate(job.pixel_count * OUT_PIXEL);

    struct curve last = tone_choose_curve(&image);
    double gpu_share = 0.5;
    for (int frame = 1; frame <= FRAMES; frame++) {
        struct curve curve = {last.exposure * (float)frame / FRAMES, last.white};
        gpu_share = run_frame(&job, curve, gpu_share);
        tone_check(&image, curve, job.result);
    }
    image_write_srgb(options.files[1], image.width, image.height, job.result);
    printf("Tone-mapped %d frames of %zu x %zu pixels, the last into %s; every pixel matches C.\n",
           FRAMES, image.width, image.height, options.files[1]);

    CHECK(clReleaseMemObject(job.in));
    CHECK(clReleaseMemObject(job.out));
    CHECK(clReleaseKernel(job.kernel));
    pair_close(&job.pair);
    free(job.result);
    free(image.pixels);
    return EXIT_SUCCESS;
}
