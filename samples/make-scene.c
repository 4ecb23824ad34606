/* Paints a sunset over a lake as a linear 16-bit PNG: an input for tone-map whose sun is thousands
 * of times brighter than its hills.
 *
 * usage: make-scene OUTPUT.png
 */
#include "samples/host.h"
#include "samples/image.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 640,
    HEIGHT = 400,
    SHORE = 260,
    SUN_X = 420,
    SUN_Y = 150,
    SUN_RADIUS = 18,
    RIDGES = 3
};

static double sky(double x, double y, int channel)
{
    static const double zenith[] = {0.001, 0.003, 0.010}, horizon[] = {0.030, 0.011, 0.003};
    static const double sunlight[] = {1.0, 0.75, 0.4};
    double lowness = pow(y / SHORE, 2);
    double distance = hypot(x - SUN_X, y - SUN_Y) / SUN_RADIUS;
    double sun = distance < 1 ? 0.95 : 0.12 / (distance * distance);
    return zenith[channel] * (1 - lowness) + horizon[channel] * lowness + sun * sunlight[channel];
}

/* Ridge 0 is the nearest, the lowest and the darkest. */
static double land_or_sky(double x, double y, int channel)
{
    static const double forest[] = {0.00020, 0.00035, 0.00025};
    for (int ridge = 0; ridge < RIDGES; ridge++) {
        double crest = SHORE - 24 - 24 * ridge + 16 * sin(x / (50 + 25 * ridge) + 2 * ridge) +
                       4 * sin(x / 13 + ridge);
        if (y > crest)
            return forest[channel] * (1 + 0.3 * sin(x / 3) * sin(y / 2)) +
                   0.03 * ridge * ridge * sky(x, y, channel);
    }
    return sky(x, y, channel);
}

static double radiance(double x, double y, int channel)
{
    if (y < SHORE)
        return land_or_sky(x, y, channel);
    double ripple = (y - SHORE) / 25 * sin(y * 1.3 + sin(x / 30));
    return 0.35 * land_or_sky(x + 2 * ripple, 2 * SHORE - y + ripple, channel);
}

int main(int argc, char **argv)
{
    static uint16_t pixels[HEIGHT][WIDTH][3];
    if (argc != 2)
        host_fail("usage: make-scene OUTPUT.png");
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < 3; channel++)
                pixels[y][x][channel] =
                    (uint16_t)lrint(UINT16_MAX * fmin(radiance(x, y, channel), 1));
    image_write_linear(argv[1], WIDTH, HEIGHT, &pixels[0][0][0]);
    return EXIT_SUCCESS;
}
