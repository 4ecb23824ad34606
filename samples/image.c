#include "samples/image.h"

#include "samples/host.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A small file can declare a vast image. */
enum {
    MAX_MEGAPIXELS = 100
};

static void fail_to_read(png_structp png, png_const_charp why)
{
    const char *path = png_get_error_ptr(png);
    FILE *file = png_get_io_ptr(png);
    if (file && ferror(file))
        why = strerror(errno);
    else if (file && feof(file))
        why = "the file ends too soon";
    host_fail("cannot read %s as a PNG image: %s", path, why);
}

static void ignore_warning(png_structp png, png_const_charp why)
{
    (void)png;
    (void)why;
}

/* Returns the linear light for each 16-bit sample. */
static float *make_decoding(png_structp png, png_infop info)
{
    double gamma = 1;
    bool has_gamma = png_get_gAMA(png, info, &gamma) != 0;
    bool is_srgb = png_get_valid(png, info, PNG_INFO_sRGB) ||
                   (!has_gamma && png_get_bit_depth(png, info) < 16);
    float *linear = host_allocate((UINT16_MAX + 1) * sizeof *linear);

    for (int sample = 0; sample <= UINT16_MAX; sample++) {
        double v = (double)sample / UINT16_MAX;
        if (is_srgb)
            linear[sample] = (float)(v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4));
        else
            linear[sample] = (float)pow(v, 1 / gamma);
    }
    return linear;
}

/* Returns big-endian 16-bit RGBA, whatever the file holds. */
static uint8_t *read_samples(png_structp png, png_infop info, const struct image *image)
{
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    size_t pitch = png_get_rowbytes(png, info);
    uint8_t *samples = host_allocate(pitch * image->height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, samples + y * pitch, NULL);
    png_read_end(png, NULL);
    return samples;
}

struct image image_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        host_fail("cannot open %s: %s", path, strerror(errno));
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail_to_read, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info)
        host_fail("cannot start libpng");
    png_init_io(png, file);
    png_read_info(png, info);

    struct image image = {png_get_image_width(png, info), png_get_image_height(png, info), NULL};
    size_t count = image.width * image.height;
    if (count > MAX_MEGAPIXELS * 1000000UL)
        host_fail("%s is %zu x %zu, which is over the limit of %d megapixels", path, image.width,
                  image.height, MAX_MEGAPIXELS);

    float *linear = make_decoding(png, info);
    uint8_t *samples = read_samples(png, info, &image);
    image.pixels = host_allocate(4 * count * sizeof *image.pixels);
    for (size_t i = 0; i < 4 * count; i++) {
        int sample = samples[2 * i] << 8 | samples[2 * i + 1];
        image.pixels[i] = i % 4 == 3 ? (float)sample / UINT16_MAX : linear[sample];
    }

    free(samples);
    free(linear);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return image;
}

/* Writes beside `path` and then renames, so that no one sees half an image. */
static void write_whole(const char *path, size_t width, size_t height, png_uint_32 format,
                        const void *pixels)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format};
    struct stat existing;
    char *partial = NULL;

    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        host_fail("cannot write %s: it is not a regular file", path);
    if (asprintf(&partial, "%s.%d.partial", path, (int)getpid()) < 0)
        host_fail("out of memory");
    /* On failure, libpng removes the file. */
    if (!png_image_write_to_file(&image, partial, 0, pixels, 0, NULL))
        host_fail("cannot write %s: %s", path, image.message);
    if (rename(partial, path) != 0) {
        int why = errno;
        remove(partial);
        host_fail("cannot write %s: %s", path, strerror(why));
    }
    free(partial);
}

void image_write_srgb(const char *path, size_t width, size_t height, const uint8_t *rgba)
{
    write_whole(path, width, height, PNG_FORMAT_RGBA, rgba);
}

void image_write_linear(const char *path, size_t width, size_t height, const uint16_t *rgb)
{
    write_whole(path, width, height, PNG_FORMAT_LINEAR_RGB, rgb);
}
