/* Habits of other people's kernels that each need a mechanism of their own. */
#include "bench/benchmark.h"

enum {
    LONG = 1 << 23,
    WALKERS = 64,
    PARTICLES = 1 << 20,
    SAMPLES = 1 << 22,
    SIDE = 512,
    IN_WIDTH = 2881,
    IN_HEIGHT = 1620,
    WIDTH = 1920,
    HEIGHT = 1080,
    BINS = 4096,
    COLUMNS = 4096,
    POINTS = 1 << 17,
    CENTRES = 32,
    LENGTH = 8
};

static void sum_products(void *const *data)
{
    float *sums = data[0];
    const float *a = data[1], *b = data[2];
    for (int i = 0; i < LONG; i++)
        sums[i % WALKERS] += a[i] * b[i];
}

static void centre_columns(void *const *data)
{
    int32_t (*out)[COLUMNS] = data[0], (*in)[COLUMNS] = data[1];
    for (int x = 0; x < COLUMNS; x++) {
        int32_t sum = 0;
        for (int y = 0; y < HEIGHT; y++)
            sum += in[y][x];
        for (int y = 0; y < HEIGHT; y++)
            out[y][x] = in[y][x] * HEIGHT - sum;
    }
}

static void move_living(void *const *data)
{
    float (*out)[6] = data[0], (*in)[6] = data[1];
    const float *life = data[2];
    for (int i = 0; i < PARTICLES; i++)
        for (int k = 0; life[i] >= 0.25F && k < 6; k++)
            out[i][k] = in[i][k] + (k < 3 ? in[i][k + 3] : 0);
}

static void filter(void *const *data)
{
    float *out = data[0];
    const float *in = data[1];
    for (int i = 0; i < SAMPLES; i++)
        out[i] = in[i] + in[i + 8] - in[i + 16];
}

static void multiply(float *c, const float *a, const float *b)
{
    for (int y = 0; y < SIDE; y++)
        for (int k = 0; k < SIDE; k++)
            for (int x = 0; x < SIDE; x++)
                c[y * SIDE + x] += a[y * SIDE + k] * b[k * SIDE + x];
}

static void product(void *const *data)
{
    multiply(data[0], data[1], data[2]);
}

static void square(void *const *data)
{
    multiply(data[0], data[1], data[1]);
}

static void shrink(void *const *data)
{
    uint8_t (*out)[WIDTH][3] = data[0], (*in)[IN_WIDTH][3] = data[1];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int k = 0; k < 3; k++)
                out[y][WIDTH - 1 - x][k] =
                    (in[y * 3 / 2][x * 3 / 2][k] + in[y * 3 / 2][x * 3 / 2 + 1][k] + 1) / 2;
}

static void swap_and_brighten(void *const *data)
{
    uint8_t (*out)[4] = data[0], (*in)[4] = data[1];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        for (int k = 0; k < 4; k++) {
            int value = in[i][k < 3 ? 2 - k : k] + 40;
            out[i][k] = value < UINT8_MAX ? value : UINT8_MAX;
        }
    }
}

static void count(void *const *data)
{
    int32_t *bins = data[0];
    const int32_t *keys = data[1];
    for (int i = 0; i < SAMPLES; i++)
        bins[keys[i]]++;
}

static void find_nearest(void *const *data)
{
    int32_t *out = data[0], (*points)[LENGTH] = data[1], (*centres)[LENGTH] = data[2];
    for (int i = 0; i < POINTS; i++) {
        int32_t least = INT32_MAX;
        for (int j = 0; j < CENTRES; j++) {
            int32_t distance = 0;
            for (int k = 0; k < LENGTH; k++)
                distance += (points[i][k] - centres[j][k]) * (points[i][k] - centres[j][k]);
            out[i] = distance < least ? j : out[i];
            least = distance < least ? distance : least;
        }
    }
}

const struct benchmark idiom_benchmarks[] = {
    {.name = "async_rows",
     .global = {(size_t)SAMPLES / 1024 * 64},
     .local = {64},
     .arguments = {OUT(F32, SAMPLES), IN(F32, SAMPLES + 16, 0, 1)},
     .reference = filter},
    {.name = "down_columns",
     .global = {COLUMNS},
     .local = {64},
     .arguments = {OUT(I32, COLUMNS *HEIGHT), IN(I32, COLUMNS *HEIGHT, 0, 1000),
                   SCALAR(I32, COLUMNS), SCALAR(I32, HEIGHT)},
     .reference = centre_columns},
    {.name = "global_counts",
     .global = {SAMPLES},
     .local = {256},
     .arguments = {IN_OUT(I32, BINS, 0, 9), IN(I32, SAMPLES, 0, BINS)},
     .reference = count},
    {.name = "grid_stride",
     .global = {WALKERS},
     .local = {32},
     .arguments = {OUT(F32, WALKERS), IN(F32, LONG, 0, 1), IN(F32, LONG, 0, 1), SCALAR(I32, LONG)},
     .reference = sum_products,
     .tolerance = 2e-4},
    {.name = "masked_records",
     .global = {PARTICLES},
     .local = {256},
     .arguments = {OUT(F32, PARTICLES * 6), IN(F32, PARTICLES * 6, 0, 1), IN(F32, PARTICLES, 0, 1)},
     .reference = move_living},
    {.name = "nearest_centre",
     .global = {POINTS},
     .local = {256},
     .arguments = {OUT(I32, POINTS), IN(I32, POINTS *LENGTH, 0, 1000),
                   IN(I32, CENTRES *LENGTH, 0, 1000), SCALAR(I32, CENTRES), SCALAR(I32, LENGTH)},
     .reference = find_nearest},
    {.name = "register_tiles",
     .global = {SIDE / 4, SIDE / 4},
     .local = {8, 8},
     .arguments = {OUT(F32, SIDE *SIDE), IN(F32, SIDE *SIDE, 0, 1), IN(F32, SIDE *SIDE, 0, 1),
                   SCALAR(I32, SIDE)},
     .reference = product,
     .tolerance = 2e-5},
    {.name = "shrink_rgb",
     .global = {WIDTH, HEIGHT},
     .arguments = {OUT(U8, WIDTH * HEIGHT * 3), IN(U8, IN_WIDTH * IN_HEIGHT * 3, 0, 256),
                   SCALAR(F32, 1.5), SCALAR(I32, IN_WIDTH)},
     .reference = shrink},
    {.name = "sum_in_place",
     .global = {SIDE, SIDE},
     .local = {32, 8},
     .arguments = {OUT(F32, SIDE *SIDE), IN(F32, SIDE *SIDE, 0, 1), SCALAR(I32, SIDE)},
     .reference = square,
     .tolerance = 2e-5},
    {.name = "swap_channels",
     .global = {(size_t)WIDTH * HEIGHT / 4},
     .arguments = {OUT(U8, WIDTH * HEIGHT * 4), IN(U8, WIDTH * HEIGHT * 4, 0, 256)},
     .reference = swap_and_brighten},
    {0},
};
