/* The pixels that clEnqueueFillImage makes of a colour. */
#include "tests/memory/memory.h"

#include <math.h>

static const size_t one_pixel[3] = {1, 1, 1};

static const struct {
    cl_image_format format;
    union {
        cl_float real[4];
        cl_int integer[4];
    } colour;
    uint64_t pixel[2];
} cases[] = {
    {{CL_RGBA, CL_UNORM_INT8}, {{-1, 0.5F, 2, NAN}}, {0x00ff8000}},
    {{CL_BGRA, CL_UNORM_INT8}, {{1, 0.2F, 0, 0.4F}}, {0x66ff3300}},
    {{CL_ARGB, CL_SNORM_INT8}, {{-2, 1, -0.5F, NAN}}, {0xc07f8100}},
    {{CL_RG, CL_SNORM_INT16}, {{-1, 0.25F}}, {0x20008001}},
    {{CL_A, CL_UNORM_INT16}, {{0, 0, 0, 1}}, {0xffff}},
    {{CL_LUMINANCE, CL_UNORM_INT8}, {{0.2F, 1, 1, 1}}, {0x33}},
    {{CL_INTENSITY, CL_FLOAT}, {{1, 2, 3, 4}}, {0x3f800000}},
    {{CL_DEPTH, CL_UNORM_INT16}, {{0.5F}}, {0x8000}},
    {{CL_RGBA, CL_HALF_FLOAT}, {{1, -2, 1e6F, 0x1p-24F}}, {0x00017c00c0003c00}},
    {{CL_RGBA, CL_FLOAT}, {{1, 2, -1, 0}}, {0x400000003f800000, 0xbf800000}},
    {{CL_RGB, CL_UNORM_SHORT_565}, {{1, 0, 0.5F}}, {0xf810}},
    {{CL_RGB, CL_UNORM_INT_101010}, {{0, 1, 0}}, {0x000ffc00}},
    {{CL_RGBA, CL_SIGNED_INT8}, {.integer = {-200, 200, -1, 5}}, {0x05ff7f80}},
    {{CL_RA, CL_UNSIGNED_INT16}, {.integer = {-1, 0, 0, 7}}, {0x0007ffff}},
    {{CL_RG, CL_SIGNED_INT32}, {.integer = {INT32_MIN, -1}}, {0xffffffff80000000}},
};

static void check_cases(void)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint64_t pixel[2] = {0};
        cl_mem image = create_2d(0, cases[i].format, 1, 1);
        OK(fill_image(image, &cases[i].colour, one_pixel));
        OK(read_image(image, corner, one_pixel, pixel));
        EXPECT(cases[i].pixel[0], pixel[0]);
        EXPECT(cases[i].pixel[1], pixel[1]);
        OK(clReleaseMemObject(image));
    }
}

static void check_srgb_curve(void)
{
    cl_mem image = create_2d(0, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}, 1, 1);
    for (int i = -10; i < 4200; i++) {
        float linear = (float)i / 4096;
        double curve = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        cl_uchar pixel[4];
        OK(fill_image(image, (float[]){linear, 0, 0, 0}, one_pixel));
        OK(read_image(image, corner, one_pixel, pixel));
        EXPECT(lrint(255 * fmin(fmax(curve, 0), 1)), pixel[0]);
    }
    OK(clReleaseMemObject(image));
}

void test_colour(void)
{
    open_device();
    check_cases();
    check_srgb_curve();
}
