/* Which regions may be mapped at the same time. */
#include "tests/memory/memory.h"
#include "tests/runtime/gpu_harness.h"

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, &error);
}

static void *map_square(cl_mem image, size_t x, size_t y)
{
    size_t pitch;
    return clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, (size_t[]){x, y, 0},
                             (size_t[]){2, 2, 1}, &pitch, NULL, 0, NULL, NULL, &error);
}

void test_mapping(void)
{
    open_device();
    cl_mem buffer = create_buffer(512, NULL), part = create_part(buffer, 128, 256);
    void *written = map(buffer, CL_MAP_WRITE, 100, 50);
    REFUSED(CL_INVALID_OPERATION, map(part, CL_MAP_WRITE_INVALIDATE_REGION, 21, 8));
    CHECK(written && map(part, CL_MAP_WRITE, 22, 8) && map(buffer, CL_MAP_READ, 0, 512));
    EXPECT(2, memory_info(buffer, CL_MEM_MAP_COUNT));
    EXPECT(1, memory_info(part, CL_MEM_MAP_COUNT));
    EXPECT(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, part, written, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, NULL, 0, NULL, NULL));
    OK(clEnqueueUnmapMemObject(queue, buffer, written, 0, NULL, NULL));

    /* An object that is released takes its mappings with it. */
    OK(clReleaseMemObject(part));
    CHECK(map(buffer, CL_MAP_WRITE, 128, 128));

    /* Rectangles side by side have their rows in turn. */
    cl_mem image = create_image(0, rgba_bytes, desc_2d(8, 8, buffer), NULL);
    CHECK(map_square(image, 0, 0) && map_square(image, 2, 0));
    REFUSED(CL_INVALID_OPERATION, map_square(image, 3, 1));
    REFUSED(CL_INVALID_OPERATION, map_square(image, 6, 3));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(buffer));
}
