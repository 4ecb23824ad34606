/* Buffers, and the commands that move their bytes, against plain loops. */
#include "tests/runtime/harness.h"

static uint64_t seed = 1;

static unsigned char *random_bytes(size_t size)
{
    unsigned char *bytes = allocate(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)next_random(&seed);
    return bytes;
}

static void check_contents(cl_mem buffer, const void *expected, size_t size)
{
    void *actual = allocate(size);
    read_buffer(buffer, size, actual);
    CHECK(memcmp(actual, expected, size) == 0);
    free(actual);
}

static cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
}

static void check_linear(size_t size)
{
    unsigned char *model = random_bytes(size), *other = random_bytes(size);
    cl_mem buffer = create_buffer(size, model);
    size_t third = size / 3;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 1, third, other, 0, NULL, NULL));
    memcpy(model + 1, other, third);
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, size - third, third, 0, NULL, NULL));
    memcpy(model + size - third, model, third);
    check_contents(buffer, model, size);

    for (size_t width = 1; width <= 128; width *= 2) {
        size_t length = (size / width - 2) * width;
        OK(clEnqueueFillBuffer(queue, buffer, other + width, width, width, length, 0, NULL, NULL));
        for (size_t i = 0; i < length; i++)
            model[width + i] = other[width + (i & (width - 1))];
        check_contents(buffer, model, size);
    }

    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, &error);
    CHECK(mapped && (uintptr_t)mapped % 128 == 0 && memcmp(mapped, model, size) == 0);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    OK(clReleaseMemObject(buffer));
    free(model);
    free(other);
}

struct box {
    size_t origin[3], row_pitch, slice_pitch;
};

static size_t byte_of(const struct box *box, const size_t region[3], size_t n)
{
    return box->origin[0] + n % region[0] +
           (box->origin[1] + n / region[0] % region[1]) * box->row_pitch +
           (box->origin[2] + n / region[0] / region[1]) * box->slice_pitch;
}

static void copy_box(unsigned char *to, const struct box *to_box, const unsigned char *from,
                     const struct box *from_box, const size_t region[3])
{
    for (size_t n = 0; n < region[0] * region[1] * region[2]; n++)
        to[byte_of(to_box, region, n)] = from[byte_of(from_box, region, n)];
}

/* Large enough that the threads' chunks end inside rows. */
static void check_host_rectangles(void)
{
    const size_t size = 2 << 20, region[3] = {301, 70, 31};
    struct box inside = {{5, 3, 1}, 400, 32000}, host = {{1, 0, 2}, 333, 23643};
    unsigned char *model = random_bytes(size), *source = random_bytes(size);
    unsigned char *actual = allocate(size), *expected = allocate(size);
    cl_mem buffer = create_buffer(size, model);

    OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, inside.origin, host.origin, region,
                                inside.row_pitch, inside.slice_pitch, host.row_pitch,
                                host.slice_pitch, source, 0, NULL, NULL));
    copy_box(model, &inside, source, &host, region);
    check_contents(buffer, model, size);

    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, inside.origin, host.origin, region,
                               inside.row_pitch, inside.slice_pitch, host.row_pitch,
                               host.slice_pitch, actual, 0, NULL, NULL));
    copy_box(expected, &host, model, &inside, region);
    CHECK(memcmp(actual, expected, size) == 0);

    EXPECT(CL_INVALID_VALUE,
           clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[]){0, 1ULL << 62, 0},
                                   host.origin, region, 400, 0, 0, 0, actual, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueReadBufferRect(queue, buffer, CL_TRUE, inside.origin, host.origin, region, 300,
                                   0, 0, 0, actual, 0, NULL, NULL));
    OK(clReleaseMemObject(buffer));
    free(model);
    free(source);
    free(actual);
    free(expected);
}

/* A copy within one buffer is refused exactly when a byte is on both sides. */
static void check_overlap(void)
{
    enum {
        SIZE = 512
    };
    unsigned char *model = random_bytes(SIZE);
    cl_mem buffer = create_buffer(SIZE, model);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        struct box from = {{0}, 8, 48}, to = from;
        size_t region[3];
        for (int i = 0; i < 3; i++) {
            from.origin[i] = next_random(&seed) % 5;
            to.origin[i] = next_random(&seed) % 5;
            region[i] = 1 + next_random(&seed) % 5;
        }
        bool is_read[SIZE] = {false}, overlaps = false;
        for (size_t n = 0; n < region[0] * region[1] * region[2]; n++)
            is_read[byte_of(&from, region, n)] = true;
        for (size_t n = 0; n < region[0] * region[1] * region[2]; n++)
            overlaps |= is_read[byte_of(&to, region, n)];

        EXPECT(overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS,
               clEnqueueCopyBufferRect(queue, buffer, buffer, from.origin, to.origin, region, 8, 48,
                                       8, 48, 0, NULL, NULL));
        if (!overlaps)
            copy_box(model, &to, model, &from, region);
        refused += overlaps;
        check_contents(buffer, model, SIZE);
    }
    CHECK(refused > 100 && refused < 1900);
    OK(clReleaseMemObject(buffer));
    free(model);
}

static void CL_CALLBACK note_destruction(cl_mem buffer, void *note)
{
    static int count;
    (void)buffer;
    *(int *)note = ++count;
}

static void check_sub_buffers(void)
{
    cl_int host[256] = {0};
    cl_mem parent = clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY,
                                   sizeof host, host, &error);
    REFUSED(CL_MISALIGNED_SUB_BUFFER_OFFSET, sub_buffer(parent, 0, 4, 4));
    REFUSED(CL_INVALID_VALUE, sub_buffer(parent, 0, 128, sizeof host));
    REFUSED(CL_INVALID_BUFFER_SIZE, sub_buffer(parent, 0, 128, 0));
    REFUSED(CL_INVALID_VALUE, sub_buffer(parent, CL_MEM_HOST_WRITE_ONLY, 128, 4));
    cl_mem part = sub_buffer(parent, 0, 128, 256);
    REFUSED(CL_INVALID_MEM_OBJECT, sub_buffer(part, 0, 0, 4));
    EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, parent, part, 130, 0, 8, 0, NULL, NULL));
    EXPECT(CL_INVALID_OPERATION,
           clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 4, host, 0, NULL, NULL));
    REFUSED(CL_INVALID_OPERATION,
            clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, &error));

    /* Both are released while a command that uses one of them still waits. */
    int first = 0, second = 0;
    OK(clSetMemObjectDestructorCallback(parent, note_destruction, &first));
    OK(clSetMemObjectDestructorCallback(parent, note_destruction, &second));
    cl_event gate = create_user_event();
    cl_kernel kernel = probe_kernel("tag");
    set_buffer(kernel, 0, part);
    OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(parent));
    OK(clReleaseMemObject(part));
    EXPECT(0, first + second);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    CHECK(host[32] == 1 && host[0] == 0 && second == 1 && first == 2);
    OK(clReleaseEvent(gate));
}

static void check_errors(void)
{
    char bytes[64] = "";
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, NULL, &error));
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, SIZE_MAX, NULL, &error));
    REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer(context, 0, 4, bytes, &error));
    REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, NULL, &error));
    REFUSED(CL_INVALID_VALUE,
            clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &error));

    cl_mem buffer = create_buffer(sizeof bytes, NULL);
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, 1, 1, 64, bytes, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueReadBuffer(queue, buffer, 1, SIZE_MAX, 2, bytes, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, 1, 0, 4, NULL, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, bytes, 3, 0, 6, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, bytes, 4, 2, 8, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, bytes, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueMigrateMemObjects(queue, 1, &buffer, 64, 0, NULL, NULL));
    OK(clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    OK(clReleaseMemObject(buffer));
}

void test_buffer(void)
{
    static const size_t sizes[] = {1000, 40001, (1 << 20) + 7, (5 << 20) - 3};
    open_device();
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_linear(sizes[i]);
    check_host_rectangles();
    check_overlap();
    check_sub_buffers();
    check_errors();
}
