/* The curve of tone-map.cl, in C. */
#ifndef IOC_SAMPLES_TONE_H
#define IOC_SAMPLES_TONE_H

#include "samples/image.h"

struct curve {
    float exposure, white;
};

/* Brings the scene's geometric mean to middle grey, and its brightest pixel to white. */
struct curve tone_choose_curve(const struct image *image);

/* Exits unless `result` is the image under this curve. */
void tone_check(const struct image *image, struct curve curve, const uint8_t *result);

#endif
