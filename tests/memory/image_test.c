/* Random commands on every type of image, with every kind of memory, against a packed model. */
#include "tests/memory/memory.h"

enum {
    PIXEL = sizeof(cl_uint),
    ROUNDS = 12
};

enum backing {
    COPIED,
    IN_PLACE,
    ON_BUFFER
};

static const struct shape {
    cl_mem_object_type type;
    size_t extent[3];
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE1D, {300, 1, 1}},       {CL_MEM_OBJECT_IMAGE1D_BUFFER, {70001, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {257, 9, 1}}, {CL_MEM_OBJECT_IMAGE2D, {1, 7, 1}},
    {CL_MEM_OBJECT_IMAGE2D, {1024, 300, 1}}, /* padded, and shared between threads */
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {33, 5, 6}},  {CL_MEM_OBJECT_IMAGE3D, {256, 16, 20}},
};

static uint64_t seed = 1;

/* Pixels with pitches that are counted in pixels. */
struct view {
    cl_uint *pixels;
    size_t row, slice;
};

struct subject {
    const struct shape *shape;
    cl_mem image;
    struct view model;
};

static cl_uint *random_pixels(size_t count)
{
    cl_uint *pixels = allocate(count * PIXEL);
    for (size_t i = 0; i < count; i++)
        pixels[i] = next_random(&seed);
    return pixels;
}

static struct view random_view(const size_t size[3], size_t padding)
{
    size_t row = size[0] + padding, slice = row * (size[1] + padding);
    return (struct view){random_pixels(slice * size[2]), row, slice};
}

static struct view view_at(struct view view, const size_t origin[3])
{
    view.pixels += origin[0] + origin[1] * view.row + origin[2] * view.slice;
    return view;
}

static void copy_view(struct view to, struct view from, const size_t size[3])
{
    for (size_t row = 0; row < size[1] * size[2]; row++) {
        const size_t at[3] = {0, row % size[1], row / size[1]};
        memcpy(view_at(to, at).pixels, view_at(from, at).pixels, size[0] * PIXEL);
    }
}

static void check_equal(struct view a, struct view b, const size_t size[3])
{
    for (size_t row = 0; row < size[1] * size[2]; row++) {
        const size_t at[3] = {0, row % size[1], row / size[1]};
        CHECK(memcmp(view_at(a, at).pixels, view_at(b, at).pixels, size[0] * PIXEL) == 0);
    }
}

static size_t slice_pitch_of(const struct shape *shape, struct view view)
{
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return view.row * PIXEL;
    return shape->extent[2] > 1 ? view.slice * PIXEL : 0;
}

static void check_host_copies(struct subject *self, const size_t origin[3], const size_t size[3])
{
    struct view host = random_view(size, 3), part = view_at(self->model, origin);
    size_t row = host.row * PIXEL, slice = slice_pitch_of(self->shape, host);
    OK(clEnqueueReadImage(queue, self->image, CL_TRUE, origin, size, row, slice, host.pixels, 0,
                          NULL, NULL));
    check_equal(host, part, size);
    free(host.pixels);

    host = random_view(size, 3);
    OK(clEnqueueWriteImage(queue, self->image, CL_TRUE, origin, size, row, slice, host.pixels, 0,
                           NULL, NULL));
    copy_view(part, host, size);
    free(host.pixels);
}

/* The region goes to the image's corner by way of a buffer, and back by way of another image. */
static void check_device_copies(struct subject *self, const size_t origin[3], const size_t size[3])
{
    cl_mem buffer = create_buffer(size[0] * size[1] * size[2] * PIXEL + 5, NULL);
    struct view held = random_view(size, 0), part = view_at(self->model, origin);
    OK(clEnqueueCopyImageToBuffer(queue, self->image, buffer, origin, size, 5, 0, NULL, NULL));
    OK(clEnqueueCopyBufferToImage(queue, buffer, self->image, 5, corner, size, 0, NULL, NULL));
    copy_view(held, part, size);
    copy_view(self->model, held, size);
    OK(clReleaseMemObject(buffer));
    free(held.pixels);
    if (self->shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return; /* too wide for any other type */

    held = random_view(size, 0);
    cl_image_desc desc = desc_2d(size[0], size[1], NULL);
    desc.image_type = CL_MEM_OBJECT_IMAGE3D;
    desc.image_depth = size[2];
    cl_mem other = create_image(CL_MEM_COPY_HOST_PTR, rgba_bytes, desc, held.pixels);
    OK(clEnqueueCopyImage(queue, other, self->image, corner, origin, size, 0, NULL, NULL));
    copy_view(part, held, size);
    OK(clReleaseMemObject(other));
    free(held.pixels);
}

static void check_fill(struct subject *self, const size_t origin[3], const size_t size[3])
{
    cl_uint pixel = next_random(&seed);
    const cl_uint colour[4] = {pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24};
    OK(clEnqueueFillImage(queue, self->image, colour, origin, size, 0, NULL, NULL));
    struct view row = {allocate(size[0] * PIXEL), 0, 0};
    for (size_t i = 0; i < size[0]; i++)
        row.pixels[i] = pixel;
    copy_view(view_at(self->model, origin), row, size);
    free(row.pixels);
}

static void check_map(struct subject *self, const size_t origin[3], const size_t size[3])
{
    size_t row, slice;
    void *pointer = clEnqueueMapImage(queue, self->image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      origin, size, &row, &slice, 0, NULL, NULL, &error);
    OK(error);
    struct view mapped = {pointer, row / PIXEL, slice / PIXEL}, fresh = random_view(size, 0);
    EXPECT(slice_pitch_of(self->shape, mapped), slice);
    CHECK(self->shape->extent[1] == 1 || row % 4096 != 0);
    check_equal(mapped, view_at(self->model, origin), size);
    copy_view(mapped, fresh, size);
    copy_view(view_at(self->model, origin), fresh, size);
    OK(clEnqueueUnmapMemObject(queue, self->image, pointer, 0, NULL, NULL));
    free(fresh.pixels);
}

static void run_commands(struct subject *self)
{
    static void (*const commands[])(struct subject *, const size_t *, const size_t *) = {
        check_host_copies, check_device_copies, check_fill, check_map};
    const size_t *extent = self->shape->extent;
    struct view whole = random_view(extent, 0);
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t origin[3], size[3];
        for (int i = 0; i < 3; i++) {
            size[i] = round < COUNT(commands) ? extent[i] : 1 + next_random(&seed) % extent[i];
            origin[i] = next_random(&seed) % (extent[i] - size[i] + 1);
        }
        commands[round % COUNT(commands)](self, origin, size);
        OK(read_image(self->image, corner, extent, whole.pixels));
        check_equal(whole, self->model, extent);
    }
    free(whole.pixels);
}

static void check_shape(const struct shape *shape, enum backing backing)
{
    const size_t *extent = shape->extent;
    struct view host = random_view(extent, 2);
    bool is_1d_array = shape->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    cl_image_desc desc = {.image_type = shape->type,
                          .image_width = extent[0],
                          .image_height = extent[1],
                          .image_depth = extent[2],
                          .image_array_size = extent[is_1d_array ? 1 : 2],
                          .image_row_pitch = host.row * PIXEL,
                          .image_slice_pitch = slice_pitch_of(shape, host)};
    struct subject self = {shape, NULL, random_view(extent, 0)};
    copy_view(self.model, host, extent);
    if (backing == ON_BUFFER) {
        desc.buffer = create_buffer(host.slice * PIXEL, host.pixels);
        self.image = create_image(0, rgba_bytes, desc, NULL);
        OK(clReleaseMemObject(desc.buffer));
    } else {
        cl_mem_flags flags = backing == COPIED ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR;
        self.image = create_image(flags, rgba_bytes, desc, host.pixels);
    }
    OK(error);
    EXPECT(shape->type, memory_info(self.image, CL_MEM_TYPE));
    EXPECT(desc.image_row_pitch, image_info(self.image, CL_IMAGE_ROW_PITCH));
    EXPECT(desc.image_slice_pitch, image_info(self.image, CL_IMAGE_SLICE_PITCH));
    CHECK(image_info(self.image, CL_IMAGE_BUFFER) == (uintptr_t)desc.buffer);

    run_commands(&self);
    if (backing == IN_PLACE)
        check_equal(host, self.model, extent);
    OK(clReleaseMemObject(self.image));
    free(self.model.pixels);
    free(host.pixels);
}

static void check_view(void)
{
    const size_t size[] = {256, 2, 1};
    cl_mem linear = create_2d(0, (cl_image_format){CL_RGBA, CL_UNORM_INT8}, 256, 2);
    const cl_image_format srgb = {CL_sRGBA, CL_UNORM_INT8}, other = {CL_sBGRA, CL_UNORM_INT8};
    REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, create_image(0, srgb, desc_2d(256, 1, linear), NULL));
    REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            create_image(0, other, desc_2d(256, 2, linear), NULL));
    cl_mem view = create_image(0, srgb, desc_2d(256, 2, linear), NULL);
    CHECK(view && memory_info(view, CL_MEM_ASSOCIATED_MEMOBJECT) == (uintptr_t)linear);

    cl_uint pixel;
    OK(fill_image(view, (float[]){0.5F, 0, 1, 0.5F}, size));
    OK(clReleaseMemObject(view));
    OK(read_image(linear, (size_t[]){255, 1, 0}, (size_t[]){1, 1, 1}, &pixel));
    EXPECT(0x80ff00bc, pixel);
    OK(clReleaseMemObject(linear));
}

void test_image(void)
{
    open_device();
    for (const struct shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (shape->type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
            check_shape(shape, COPIED);
            check_shape(shape, IN_PLACE);
        }
        if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER || shape->type == CL_MEM_OBJECT_IMAGE2D)
            check_shape(shape, ON_BUFFER);
    }
    check_view();
}
