/* Tone-maps a PNG image with a kernel that ioc compiled beforehand.
 *
 * usage: tone-map [-platform=NAME] INPUT.png OUTPUT.png [BINARY]
 */
#include "samples/options.h"
#include "samples/tone.h"

#include <stdio.h>
#include <stdlib.h>

static void map_on_device(const struct options *options, const struct image *image,
                          struct curve curve, uint8_t *result)
{
    size_t channels = 4 * image->width * image->height;
    struct host host = host_open(options->platform, CL_DEVICE_TYPE_DEFAULT);
    cl_program program = options_load_program(options, &host);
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

int main(int argc, char **argv)
{
    struct options options = options_parse(
        argc, argv, (struct sample){"INPUT.png OUTPUT.png [BINARY]", 2, BINARY, SOURCE});
    struct image image = image_read(options.files[0]);
    struct curve curve = tone_choose_curve(&image);
    uint8_t *result = host_allocate(4 * image.width * image.height);

    map_on_device(&options, &image, curve, result);
    tone_check(&image, curve, result);
    image_write_srgb(options.files[1], image.width, image.height, result);

    printf("Tone-mapped %zu x %zu pixels into %s; every pixel matches C.\n", image.width,
           image.height, options.files[1]);
    free(result);
    free(image.pixels);
    return EXIT_SUCCESS;
}
