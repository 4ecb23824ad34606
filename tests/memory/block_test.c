/* Intel's block reads and writes of images, which see bytes and not pixels. */
#include "tests/memory/memory.h"

enum {
    LANES = 8,
    WIDTH = 10,
    HEIGHT = 3
};

static const char source[] = "__attribute__((intel_reqd_sub_group_size(8)))\n"
                             "kernel void move(read_only image2d_t from, write_only image2d_t to, "
                             "global uint4 *seen, int x)\n"
                             "{\n"
                             "    uint4 rows = intel_sub_group_block_read4(from, (int2)(x, 0));\n"
                             "    seen[get_global_id(0)] = rows;\n"
                             "    intel_sub_group_block_write4(to, (int2)(16, -1), rows);\n"
                             "}\n";

static int clamped(int value, int count)
{
    if (value < 0)
        return 0;
    return value < count ? value : count - 1;
}

static void check_from(cl_kernel kernel, cl_int x)
{
    cl_uint pixels[HEIGHT][WIDTH], written[HEIGHT][WIDTH] = {0}, seen[LANES][4];
    uint64_t seed = 1;
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        pixels[i / WIDTH][i % WIDTH] = next_random(&seed);
    const cl_image_desc desc = desc_2d(WIDTH, HEIGHT, NULL);
    cl_mem objects[] = {create_image(CL_MEM_COPY_HOST_PTR, rgba_bytes, desc, pixels),
                        create_image(CL_MEM_COPY_HOST_PTR, rgba_bytes, desc, written),
                        create_buffer(sizeof seen, NULL)};
    for (cl_uint i = 0; i < COUNT(objects); i++)
        set_buffer(kernel, i, objects[i]);
    OK(clSetKernelArg(kernel, 3, sizeof x, &x));
    OK(launch(kernel, LANES, LANES));
    read_buffer(objects[2], sizeof seen, seen);
    OK(read_image(objects[1], corner, (size_t[]){WIDTH, HEIGHT, 1}, written));

    for (int i = 0; i < LANES * 4; i++) {
        const cl_uint *row = pixels[clamped(i % 4, HEIGHT)];
        cl_uint expected = row[clamped(x / 4 + i / 4, WIDTH)];
        if (x % 4)
            memcpy(&expected, (const char *)&row[i / 4] + x, sizeof expected);
        EXPECT(expected, seen[i / 4][i % 4]);
    }
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        EXPECT(i % WIDTH < 4 ? 0 : seen[i % WIDTH - 4][i / WIDTH + 1],
               written[i / WIDTH][i % WIDTH]);
    for (cl_uint i = 0; i < COUNT(objects); i++)
        OK(clReleaseMemObject(objects[i]));
}

void test_block(void)
{
    open_device();
    cl_kernel kernel = take_kernel(source_program(source), "", "move");
    check_from(kernel, -8);
    check_from(kernel, 3);
    check_from(kernel, 20);
    OK(clReleaseKernel(kernel));
    close_device();
}
