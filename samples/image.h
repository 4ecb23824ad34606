/* PNG files. Any failure prints its cause and exits, leaving an older output as it was. */
#ifndef IOC_SAMPLES_IMAGE_H
#define IOC_SAMPLES_IMAGE_H

#include <stddef.h>
#include <stdint.h>

struct image {
    size_t width, height;
    float *pixels; /* RGBA in linear light, from 0 to 1; the caller frees them */
};

/* Reads any kind of PNG. Unless the file gives its gamma, 16-bit samples are taken to be linear
 * and narrower ones to be sRGB. */
struct image image_read(const char *path);

void image_write_srgb(const char *path, size_t width, size_t height, const uint8_t *rgba);
void image_write_linear(const char *path, size_t width, size_t height, const uint16_t *rgb);

#endif
