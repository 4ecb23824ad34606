/* Stencils on grids of floats, and filters on images of bytes. */
#include "bench/benchmark.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = ON_GPU(1920, 7680),
    HEIGHT = ON_GPU(1080, 4320),
    AREA = WIDTH * HEIGHT,
    RADIUS = 2,
    SPAN = 2 * RADIUS + 1,
    PLATE = ON_GPU(2500, 7000),
    HEAT = ON_GPU(170, 360),
    BOX = ON_GPU(112, 256)
};

static int inside(int i, int size)
{
    if (i < 0)
        return 0;
    return i < size ? i : size - 1;
}

static int clamped_pixel(int x, int y)
{
    return inside(y, HEIGHT) * WIDTH + inside(x, WIDTH);
}

static void convolve(void *const *data)
{
    float *out = data[0];
    const float *in = data[1], *filter = data[2];
    for (int y = 0; y < HEIGHT; y++)
        for (int tap = 0; tap < SPAN * SPAN; tap++)
            for (int x = 0; x < WIDTH; x++)
                out[y * WIDTH + x] +=
                    filter[tap] *
                    in[clamped_pixel(x + tap % SPAN - RADIUS, y + tap / SPAN - RADIUS)];
}

static void jacobi(void *const *data)
{
    float *out = data[0];
    const float *in = data[1];
    for (int y = 1; y < PLATE - 1; y++)
        for (int i = y * PLATE + 1; i < (y + 1) * PLATE - 1; i++)
            out[i] = (in[i - 1] + in[i + 1] + in[i - PLATE] + in[i + PLATE]) / 4;
}

static void heat(void *const *data)
{
    float *out = data[0];
    const float *in = data[1], *alpha = data[3];
    const int plane = HEAT * HEAT, last = HEAT - 1;
    for (int i = 0; i < plane * HEAT; i++) {
        int x = i % HEAT, y = i / HEAT % HEAT, z = i / plane;
        out[i] = in[i];
        if (x % last && y % last && z % last)
            out[i] += *alpha * (in[i - 1] + in[i + 1] + in[i - HEAT] + in[i + HEAT] +
                                in[i - plane] + in[i + plane] - 6 * in[i]);
    }
}

static void box(void *const *data)
{
    float *out = data[0];
    const float *in = data[1];
    for (int i = 0; i < BOX * BOX * BOX; i++) {
        int x = i % BOX, y = i / BOX % BOX, z = i / (BOX * BOX);
        float sum = 0;
        for (int nz = z - 1; nz <= z + 1; nz++)
            for (int ny = y - 1; ny <= y + 1; ny++)
                for (int nx = x - 1; nx <= x + 1; nx++)
                    sum += in[(inside(nz, BOX) * BOX + inside(ny, BOX)) * BOX + inside(nx, BOX)];
        out[i] = sum / 27;
    }
}

static void sobel(void *const *data)
{
    uint8_t *out = data[0];
    const uint8_t *in = data[1];
    for (int y = 1; y < PLATE - 1; y++) {
        for (int i = y * PLATE + 1; i < (y + 1) * PLATE - 1; i++) {
            int gx = 0, gy = 0;
            for (int d = -1; d <= 1; d++) {
                gx += (2 - abs(d)) * (in[i + d * PLATE + 1] - in[i + d * PLATE - 1]);
                gy += (2 - abs(d)) * (in[i + PLATE + d] - in[i - PLATE + d]);
            }
            out[i] = (uint8_t)inside(abs(gx) + abs(gy), 256);
        }
    }
}

static void blend(void *const *data)
{
    uint8_t *out = data[0];
    const uint8_t *front = data[1], *back = data[2];
    /* A multiple of 1/255 is never near enough to a half for float rounding to show. */
    for (int i = 0; i < 4 * AREA; i++)
        out[i] = (uint8_t)lrint(back[i] + (front[i] - back[i]) * front[i | 3] / 255.0);
}

/* The median of nine values is the largest that has at most four below it. */
static uint8_t median_of_nine(const uint8_t *window)
{
    uint8_t median = 0;
    for (int i = 0; i < 9; i++) {
        int below = 0;
        for (int j = 0; j < 9; j++)
            below += window[j] < window[i];
        median = below <= 4 && window[i] > median ? window[i] : median;
    }
    return median;
}

static void median(void *const *data)
{
    uint8_t *out = data[0];
    const uint8_t *in = data[1];
    for (int i = 0; i < AREA; i++) {
        uint8_t window[9];
        for (int k = 0; k < 9; k++)
            window[k] = in[clamped_pixel(i % WIDTH + k % 3 - 1, i / WIDTH + k / 3 - 1)];
        out[i] = median_of_nine(window);
    }
}

const struct benchmark grid_benchmarks[] = {
    {.name = "convolve2d",
     .flops = 2.0 * AREA * SPAN * SPAN,
     .global = {WIDTH, HEIGHT},
     .arguments = {OUT(F32, AREA), IN(F32, AREA, 0, 1), IN(F32, SPAN *SPAN, 0, 0.08),
                   SCALAR(I32, WIDTH), SCALAR(I32, HEIGHT), SCALAR(I32, RADIUS)},
     .reference = convolve,
     .tolerance = 2e-6},
    {.name = "jacobi2d",
     .bytes = 8.0 * PLATE * PLATE,
     .global = {ROUND_UP(PLATE, 32), ROUND_UP(PLATE, 8)},
     .local = {32, 8},
     .arguments = {OUT(F32, PLATE *PLATE), IN(F32, PLATE *PLATE, 0, 1), SCALAR(U32, PLATE),
                   SCALAR(U32, PLATE)},
     .reference = jacobi,
     .tolerance = 1e-6},
    {.name = "heat3d",
     .bytes = 8.0 * HEAT * HEAT * HEAT,
     .global = {ROUND_UP(HEAT, 16), ROUND_UP(HEAT, 4), ROUND_UP(HEAT, 4)},
     .local = {16, 4, 4},
     .arguments = {OUT(F32, HEAT * HEAT * HEAT), IN(F32, HEAT * HEAT * HEAT, 0, 1),
                   SCALAR(I32, HEAT), SCALAR(F32, 0.1)},
     .reference = heat,
     .tolerance = 1e-6},
    {.name = "box3d",
     .global = {BOX, BOX, BOX},
     .arguments = {OUT(F32, BOX * BOX * BOX), IN(F32, BOX * BOX * BOX, 0, 1), SCALAR(I32, BOX)},
     .reference = box,
     .tolerance = 1e-6},
    {.name = "sobel",
     .global = {ROUND_UP(PLATE, 16), ROUND_UP(PLATE, 16)},
     .local = {16, 16},
     .arguments = {OUT(U8, PLATE *PLATE), IN(U8, PLATE *PLATE, 60, 180), SCALAR(I32, PLATE),
                   SCALAR(I32, PLATE)},
     .reference = sobel},
    {.name = "alpha_blend",
     .global = {WIDTH, HEIGHT},
     .arguments = {OUT(U8, 4 * AREA), IN(U8, 4 * AREA, 0, 256), IN(U8, 4 * AREA, 0, 256)},
     .reference = blend},
    {.name = "median3x3",
     .global = {WIDTH, HEIGHT},
     .local = {8, 8},
     .arguments = {OUT(U8, AREA), IN(U8, AREA, 0, 256), SCALAR(I32, WIDTH), SCALAR(I32, HEIGHT)},
     .reference = median},
    {0},
};
