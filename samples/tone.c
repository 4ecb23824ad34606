#include "samples/tone.h"

#include "samples/host.h"

#include <math.h>

static double luminance(const float *pixel)
{
    return 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
}

struct curve tone_choose_curve(const struct image *image)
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

static double map_channel(const float *pixel, int channel, struct curve curve)
{
    if (channel == 3)
        return pixel[3];
    double y = luminance(pixel) * curve.exposure;
    double linear = pixel[channel] * curve.exposure * (1 + y / curve.white / curve.white) / (1 + y);
    return linear <= 0.0031308 ? 12.92 * linear : fmin(1.055 * pow(linear, 1 / 2.4) - 0.055, 1);
}

void tone_check(const struct image *image, struct curve curve, const uint8_t *result)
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
