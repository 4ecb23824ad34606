/* Samplers, and images and samplers as a kernel's arguments. */
#include "tests/memory/memory.h"

static const char source[] =
    "kernel void look(global uint *out, read_only image1d_array_t in, sampler_t how)\n"
    "{\n"
    "    out[0] = read_imageui(in, how, (float2)(1.3f, 2)).x;\n"
    "    out[1] = get_image_array_size(in);\n"
    "}\n";

static cl_uint sampler_info(cl_sampler sampler, cl_sampler_info name)
{
    cl_uint value;
    OK(clGetSamplerInfo(sampler, name, sizeof value, &value, NULL));
    return value;
}

static void check_properties(void)
{
    static const cl_sampler_properties wrong[][5] = {
        {CL_SAMPLER_CONTEXT, 0},
        {CL_SAMPLER_FILTER_MODE, CL_ADDRESS_NONE},
        {CL_SAMPLER_NORMALIZED_COORDS, 2},
        {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR},
    };
    for (size_t i = 0; i < COUNT(wrong); i++)
        REFUSED(CL_INVALID_VALUE, clCreateSamplerWithProperties(context, wrong[i], &error));

    cl_sampler_properties given[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}, kept[8];
    size_t size;
    cl_sampler sampler = clCreateSamplerWithProperties(context, given, &error);
    EXPECT(CL_TRUE, sampler_info(sampler, CL_SAMPLER_NORMALIZED_COORDS));
    EXPECT(CL_ADDRESS_CLAMP, sampler_info(sampler, CL_SAMPLER_ADDRESSING_MODE));
    EXPECT(CL_FILTER_LINEAR, sampler_info(sampler, CL_SAMPLER_FILTER_MODE));
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof kept, kept, &size));
    CHECK(size == sizeof given && memcmp(kept, given, size) == 0);
    OK(clRetainSampler(sampler));
    EXPECT(2, sampler_info(sampler, CL_SAMPLER_REFERENCE_COUNT));
    OK(clReleaseSampler(sampler));
    OK(clReleaseSampler(sampler));
}

/* Three layers of four pixels, numbered from 1. */
static cl_mem create_layers(cl_mem_flags flags)
{
    cl_uchar pixels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 4, .image_array_size = 3};
    return create_image(flags | CL_MEM_COPY_HOST_PTR, (cl_image_format){CL_R, CL_UNSIGNED_INT8},
                        desc, pixels);
}

static void check_refused(cl_kernel kernel, cl_uint index, cl_mem memory, cl_int status)
{
    CHECK(memory);
    EXPECT(status, clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
    OK(clReleaseMemObject(memory));
}

static void check_wrong_arguments(cl_kernel kernel)
{
    check_refused(kernel, 0, create_layers(0), CL_INVALID_MEM_OBJECT);
    check_refused(kernel, 1, create_buffer(4, NULL), CL_INVALID_MEM_OBJECT);
    check_refused(kernel, 1, create_2d(0, rgba_bytes, 4, 4), CL_INVALID_MEM_OBJECT);
    check_refused(kernel, 1, create_layers(CL_MEM_WRITE_ONLY), CL_INVALID_ARG_VALUE);
    check_refused(kernel, 2, create_layers(0), CL_INVALID_SAMPLER);
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    EXPECT(CL_INVALID_SAMPLER, clSetKernelArg(kernel, 2, sizeof(cl_sampler), "a string"));
}

static void check_sampling(cl_kernel kernel)
{
    static const struct {
        cl_bool normalised;
        cl_addressing_mode addressing;
        cl_uint pixel;
    } cases[] = {
        {CL_FALSE, CL_ADDRESS_NONE, 10},
        {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, 12},
        {CL_TRUE, CL_ADDRESS_CLAMP, 0},
        {CL_TRUE, CL_ADDRESS_REPEAT, 10},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, 11},
    };
    cl_uint result[2];
    cl_mem out = create_buffer(sizeof result, NULL), image = create_layers(CL_MEM_READ_ONLY);
    set_buffer(kernel, 0, out);
    set_buffer(kernel, 1, image);
    for (size_t i = 0; i < COUNT(cases); i++) {
        cl_sampler sampler = clCreateSampler(context, cases[i].normalised, cases[i].addressing,
                                             CL_FILTER_NEAREST, &error);
        OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
        OK(launch(kernel, 1, 1));
        OK(clReleaseSampler(sampler));
        read_buffer(out, sizeof result, result);
        EXPECT(cases[i].pixel, result[0]);
        EXPECT(3, result[1]);
    }
    OK(clReleaseMemObject(image));
    EXPECT(CL_INVALID_KERNEL_ARGS, launch(kernel, 1, 1));
    OK(clReleaseMemObject(out));
}

void test_sampler(void)
{
    open_device();
    check_properties();
    cl_kernel kernel = take_kernel(source_program(source), "", "look");
    check_wrong_arguments(kernel);
    check_sampling(kernel);
    OK(clReleaseKernel(kernel));
}
