/* Calls that make, move or fill memory. */
#include "bench/calls/calls.h"

#include <string.h>

static const size_t origin[3];

static void write_buffer(const struct rig *rig)
{
    CHECK(clEnqueueWriteBuffer(rig->host->queue, rig->to_buffer, CL_TRUE, 0, rig->size,
                               rig->from_host, 0, NULL, NULL));
}

static void read_buffer(const struct rig *rig)
{
    host_read_buffer(rig->host, rig->from_buffer, rig->size, rig->to_host);
}

static void copy_from(const struct rig *rig, cl_mem buffer)
{
    CHECK(clEnqueueCopyBuffer(rig->host->queue, buffer, rig->to_buffer, 0, 0, rig->size, 0, NULL,
                              NULL));
}

static void copy_buffer(const struct rig *rig)
{
    copy_from(rig, rig->from_buffer);
}

/* Rows of 256 bytes, as a left half and then a right half. */
static void copy_halves(const struct rig *rig)
{
    for (size_t x = 0; x < 256; x += 128) {
        const size_t corner[] = {x, 0, 0}, region[] = {128, rig->size / 256, 1};
        CHECK(clEnqueueCopyBufferRect(rig->host->queue, rig->from_buffer, rig->to_buffer, corner,
                                      corner, region, 256, 0, 256, 0, 0, NULL, NULL));
    }
}

static void fill_buffer(const struct rig *rig)
{
    CHECK(clEnqueueFillBuffer(rig->host->queue, rig->to_buffer, &(cl_uint){FILLING},
                              sizeof(cl_uint), 0, rig->size, 0, NULL, NULL));
}

static void map_buffer(const struct rig *rig)
{
    cl_int status = CL_SUCCESS;
    void *words = clEnqueueMapBuffer(rig->host->queue, rig->to_buffer, CL_TRUE, CL_MAP_WRITE, 0,
                                     rig->size, 0, NULL, NULL, &status);
    host_check(status, "clEnqueueMapBuffer");
    memcpy(words, rig->from_host, rig->size);
    CHECK(clEnqueueUnmapMemObject(rig->host->queue, rig->to_buffer, words, 0, NULL, NULL));
}

static void new_input(const struct rig *rig)
{
    cl_mem buffer = host_create_buffer(rig->host, rig->size, rig->from_host);
    copy_from(rig, buffer);
    CHECK(clReleaseMemObject(buffer));
}

static void new_output(const struct rig *rig)
{
    cl_mem buffer = host_create_buffer(rig->host, rig->size, NULL);
    CHECK(clSetKernelArg(rig->number, 0, sizeof(cl_mem), (const void *)&buffer));
    rig_launch(rig, rig->host->queue, rig->number, NULL, NULL);
    copy_from(rig, buffer);
    CHECK(clReleaseMemObject(buffer));
}

static void write_image(const struct rig *rig)
{
    CHECK(clEnqueueWriteImage(rig->host->queue, rig->to_image, CL_TRUE, origin, rig->region, 0, 0,
                              rig->from_host, 0, NULL, NULL));
}

static void read_image(const struct rig *rig)
{
    CHECK(clEnqueueReadImage(rig->host->queue, rig->from_image, CL_TRUE, origin, rig->region, 0, 0,
                             rig->to_host, 0, NULL, NULL));
}

static void copy_image(const struct rig *rig)
{
    CHECK(clEnqueueCopyImage(rig->host->queue, rig->from_image, rig->to_image, origin, origin,
                             rig->region, 0, NULL, NULL));
}

static void fill_image(const struct rig *rig)
{
    cl_uint byte = FILLING & 0xff;
    CHECK(clEnqueueFillImage(rig->host->queue, rig->to_image, (cl_uint[]){byte, byte, byte, byte},
                             origin, rig->region, 0, NULL, NULL));
}

static void image_to_buffer(const struct rig *rig)
{
    CHECK(clEnqueueCopyImageToBuffer(rig->host->queue, rig->from_image, rig->to_buffer, origin,
                                     rig->region, 0, 0, NULL, NULL));
}

const struct call transfer_calls[] = {
    {"write", write_buffer, IN_BUFFER, false},
    {"read", read_buffer, IN_HOST, false},
    {"copy", copy_buffer, IN_BUFFER, false},
    {"copy_rect", copy_halves, IN_BUFFER, false},
    {"fill", fill_buffer, IN_BUFFER, true},
    {"map", map_buffer, IN_BUFFER, false},
    {"new_input", new_input, IN_BUFFER, false},
    {"new_output", new_output, IN_BUFFER, false},
    {"write_image", write_image, IN_IMAGE, false},
    {"read_image", read_image, IN_HOST, false},
    {"copy_image", copy_image, IN_IMAGE, false},
    {"fill_image", fill_image, IN_IMAGE, true},
    {"unpack_image", image_to_buffer, IN_BUFFER, false},
    {0},
};
