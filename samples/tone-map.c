/* Tone-maps a PNG image with a kernel that ioc compiled beforehand.
 *
 * usage: tone-map INPUT.png OUTPUT.png [BINARY]
 */
#include "samples/host.h"
#include "samples/image.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct curve {
    cl_float exposure, white;
};

static double luminance(const float *pixel)
{
    return 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
}

/* Brings the scene's geometric mean to middle grey, and its brightest pixel to white. */
static struct curve choose_curve(const struct image *image)
{
    size_t count = image->width * image->height;
    double log_sum = 0, brightest = 0;
    for (size_t i = 0; i < count; i++) {
        double y = luminance(image->pixels + 4 * i);
        log_sum += log(y + 1e-5);
        brightest = fmax(brightest, y);
    }
    double exposure = 0.18 / exp(log_sum / (double)count);
    return (struct curve){(float)exposure, (float)fmax(brightest * exposure, 1)};
}

static void map_on_device(const char *binary, const struct image *image, struct curve curve,
                          uint8_t *result)
{
    size_t channels = 4 * image->width * image->height;
    struct host host = host_open("ioc", CL_DEVICE_TYPE_CPU);
    cl_program program = host_load_binary(&host, binary);
    cl_kernel kernel = host_create_kernel(program, "tone_map");
    cl_mem out = host_create_buffer(&host, channels, NULL);
    cl_mem in = host_create_buffer(&host, channels * sizeof(float), image->pixels);

    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&in));
    CHECK(clSetKernelArg(kernel, 2, sizeof curve.exposure, &curve.exposure));
    CHECK(clSetKernelArg(kernel, 3, sizeof curve.white, &curve.white));

    size_t global[] = {image->width, image->height};
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL));
    host_read_buffer(&host, out, channels, result);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    host_close(&host);
}

static double map_channel(const float *pixel, int channel, struct curve curve)
{
    if (channel == 3)
        return pixel[3];
    double y = luminance(pixel) * curve.exposure;
    double linear = pixel[channel] * curve.exposure * (1 + y / curve.white / curve.white) / (1 + y);
    return linear <= 0.0031308 ? 12.92 * linear : fmin(1.055 * pow(linear, 1 / 2.4) - 0.055, 1);
}

static void check(const struct image *image, struct curve curve, const uint8_t *result)
{
    for (size_t i = 0; i < image->width * image->height; i++) {
        for (int channel = 0; channel < 4; channel++) {
            double expected = 255 * map_channel(image->pixels + 4 * i, channel, curve);
            int actual = result[4 * i + channel];
            /* Half a step for rounding to a byte, and a little for single precision. */
            if (!(fabs(actual - expected) <= 0.51))
                host_fail("channel %d of pixel %zu is %d, not %.2f", channel, i, actual, expected);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4)
        host_fail("usage: tone-map INPUT.png OUTPUT.png [BINARY]");
    struct image image = image_read(argv[1]);
    struct curve curve = choose_curve(&image);
    uint8_t *result = host_allocate(4 * image.width * image.height);

    map_on_device(argc > 3 ? argv[3] : DEFAULT_BINARY, &image, curve, result);
    check(&image, curve, result);
    image_write_srgb(argv[2], image.width, image.height, result);

    printf("Tone-mapped %zu x %zu pixels into %s; every pixel matches C.\n", image.width,
           image.height, argv[2]);
    free(result);
    free(image.pixels);
    return EXIT_SUCCESS;
}
