/* What the calls on images refuse. */
#include "tests/memory/memory.h"

static char host[4096];

static void check_descriptors(void)
{
    enum {
        FLAT = CL_MEM_OBJECT_IMAGE2D,
        DEEP = CL_MEM_OBJECT_IMAGE3D,
        LAYERS = CL_MEM_OBJECT_IMAGE1D_ARRAY
    };
    static const struct {
        cl_mem_object_type type;
        cl_int status;
        size_t width, height, depth, row_pitch, slice_pitch;
    } cases[] = {
        {CL_MEM_OBJECT_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 4, 0, 0},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 4, 0, 0},
        {FLAT, CL_INVALID_IMAGE_SIZE, 0, 4, 0, 0, 0},
        {FLAT, CL_INVALID_IMAGE_SIZE, 4, SIZE_MAX, 0, 0, 0},
        {DEEP, CL_INVALID_IMAGE_SIZE, 4, 4, 0, 0, 0},
        {LAYERS, CL_INVALID_IMAGE_SIZE, 4, 4, 1 << 20, 0, 0},
        {FLAT, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 0, 12, 0},
        {FLAT, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 0, 18, 0},
        {FLAT, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 0, SIZE_MAX - 3, 0},
        {DEEP, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 4, 16, 48},
        {DEEP, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 4, 16, 68},
        {DEEP, CL_INVALID_IMAGE_DESCRIPTOR, 4, 4, 4, 16, SIZE_MAX - 15},
        {LAYERS, CL_INVALID_IMAGE_DESCRIPTOR, 4, 0, 4, 32, 16},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        cl_image_desc desc = desc_2d(cases[i].width, cases[i].height, NULL);
        desc.image_type = cases[i].type;
        desc.image_depth = desc.image_array_size = cases[i].depth;
        desc.image_row_pitch = cases[i].row_pitch;
        desc.image_slice_pitch = cases[i].slice_pitch;
        REFUSED(cases[i].status, create_image(CL_MEM_USE_HOST_PTR, rgba_bytes, desc, host));
    }
}

static void check_creation(void)
{
    cl_image_desc desc = desc_2d(4, 4, NULL);
    REFUSED(CL_INVALID_VALUE, create_2d(CL_MEM_KERNEL_READ_AND_WRITE, rgba_bytes, 4, 4));
    REFUSED(CL_INVALID_HOST_PTR, create_2d(CL_MEM_COPY_HOST_PTR, rgba_bytes, 4, 4));
    REFUSED(CL_INVALID_HOST_PTR, create_image(0, rgba_bytes, desc, host));
    REFUSED(CL_INVALID_IMAGE_DESCRIPTOR,
            clCreateImage(context, 0, &rgba_bytes, NULL, NULL, &error));
    REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            clCreateImage(context, 0, NULL, &desc, NULL, &error));
    REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            create_2d(0, (cl_image_format){CL_BGRA, CL_FLOAT}, 4, 4));
    REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, create_2d(0, (cl_image_format){CL_RGx, CL_FLOAT}, 4, 4));
    REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED,
            clCreateImage3D(context, 0, &(cl_image_format){CL_DEPTH, CL_FLOAT}, 4, 4, 4, 0, 0, NULL,
                            &error));
    REFUSED(CL_INVALID_PROPERTY,
            clCreateImageWithProperties(context, (cl_mem_properties[]){1, 1, 0}, 0, &rgba_bytes,
                                        &desc, NULL, &error));
    REFUSED(CL_INVALID_IMAGE_SIZE,
            clCreateImage2D(context, 0, &rgba_bytes, 4, 4, 16, NULL, &error));
    REFUSED(CL_INVALID_IMAGE_SIZE,
            clCreateImage3D(context, 0, &rgba_bytes, 4, 4, 1, 0, 0, NULL, &error));
    desc.num_mip_levels = 2;
    REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, create_image(0, rgba_bytes, desc, NULL));
}

static void check_on_buffer(void)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_ONLY, 64, NULL, &error);
    cl_image_desc desc = desc_2d(4, 5, buffer);
    REFUSED(CL_INVALID_IMAGE_SIZE, create_image(0, rgba_bytes, desc, NULL));
    desc.image_type = CL_MEM_OBJECT_IMAGE1D;
    REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, create_image(0, rgba_bytes, desc, NULL));
    desc.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    REFUSED(CL_INVALID_VALUE, create_image(CL_MEM_READ_WRITE, rgba_bytes, desc, NULL));
    REFUSED(CL_INVALID_VALUE, create_image(CL_MEM_USE_HOST_PTR, rgba_bytes, desc, host));

    cl_mem image = create_image(0, rgba_bytes, desc, NULL);
    EXPECT(CL_MEM_READ_ONLY, memory_info(image, CL_MEM_FLAGS));
    EXPECT(CL_INVALID_MEM_OBJECT,
           clEnqueueCopyImageToBuffer(queue, image, buffer, corner, (size_t[]){1, 1, 1}, 32, 0,
                                      NULL, NULL));
    EXPECT(CL_INVALID_MEM_OBJECT, read_image(buffer, corner, (size_t[]){1, 1, 1}, host));
    EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, image, 1, 0, 1, host, 0, NULL, NULL));
    EXPECT(CL_INVALID_MEM_OBJECT, clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, NULL));
    REFUSED(CL_INVALID_MEM_OBJECT, clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                     &(cl_buffer_region){0, 4}, &error));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(buffer));
}

static void check_regions(cl_mem image)
{
    static const size_t outside[][2][3] = {
        {{0, 0, 0}, {5, 1, 1}}, {{3, 0, 0}, {2, 1, 1}},        {{0, 0, 1}, {1, 1, 1}},
        {{0, 0, 0}, {1, 1, 2}}, {{0, SIZE_MAX, 0}, {1, 2, 1}}, {{0, 0, 0}, {1, 0, 1}},
    };
    const size_t two[] = {2, 2, 1};
    for (size_t i = 0; i < COUNT(outside); i++)
        EXPECT(CL_INVALID_VALUE, read_image(image, outside[i][0], outside[i][1], host));
    EXPECT(CL_INVALID_VALUE, read_image(image, NULL, two, host));
    EXPECT(CL_INVALID_VALUE, read_image(image, corner, NULL, host));
    EXPECT(CL_INVALID_VALUE, read_image(image, corner, two, NULL));
    EXPECT(CL_INVALID_VALUE, fill_image(image, NULL, two));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueReadImage(queue, image, 1, corner, two, 4, 0, host, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueReadImage(queue, image, 1, corner, two, 8, 16, host, 0, NULL, NULL));
    REFUSED(CL_INVALID_VALUE, clEnqueueMapImage(queue, image, 1, CL_MAP_READ, corner, two, NULL,
                                                NULL, 0, NULL, NULL, &error));
}

static void check_commands(void)
{
    const size_t two[] = {2, 2, 1};
    cl_mem image = create_2d(CL_MEM_HOST_READ_ONLY, rgba_bytes, 4, 4);
    cl_mem other = create_2d(0, (cl_image_format){CL_R, CL_FLOAT}, 4, 4);
    cl_mem buffer = create_buffer(16, NULL);
    check_regions(image);
    EXPECT(CL_INVALID_OPERATION,
           clEnqueueWriteImage(queue, image, 1, corner, two, 0, 0, host, 0, NULL, NULL));
    EXPECT(CL_IMAGE_FORMAT_MISMATCH,
           clEnqueueCopyImage(queue, image, other, corner, corner, two, 0, NULL, NULL));
    EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyImage(queue, image, image, corner, (size_t[]){1, 1, 0},
                                                   two, 0, NULL, NULL));
    OK(clEnqueueCopyImage(queue, image, image, corner, (size_t[]){2, 0, 0}, two, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueCopyBufferToImage(queue, buffer, image, 1, corner, two, 0, NULL, NULL));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(other));
    OK(clReleaseMemObject(buffer));
}

static void check_format_list(void)
{
    cl_image_format formats[256] = {{0}};
    cl_uint count, cut;
    const cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
    EXPECT(CL_INVALID_VALUE, clGetSupportedImageFormats(context, 0, flat, 0, formats, NULL));
    EXPECT(CL_INVALID_VALUE, clGetSupportedImageFormats(context, 0, 0, 0, NULL, &count));
    OK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, flat, 1, formats, &cut));
    EXPECT(0, formats[1].image_channel_order);
    OK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, flat, COUNT(formats), formats,
                                  &count));
    CHECK(count == cut && count >= 40 && count <= COUNT(formats));
    for (cl_uint i = 0; i < count; i++)
        OK(clReleaseMemObject(create_2d(CL_MEM_READ_ONLY, formats[i], 3, 3)));
}

void test_image_errors(void)
{
    open_device();
    check_descriptors();
    check_creation();
    check_on_buffer();
    check_commands();
    check_format_list();
}
