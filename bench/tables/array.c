/* Streaming, reduction, scans, sorting and counting over flat arrays. */
#include "bench/benchmark.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STREAM = SIZED(6000000, 24000000, 48000000),
    PIXELS = ON_GPU(500009, 8000009),
    REDUCED = ON_GPU(3000000, 48000000),
    GROUP = 256,
    SCANNED = ON_GPU(6000 * GROUP, 120000 * GROUP),
    SORTED = ON_GPU(1500 * GROUP, 24000 * GROUP),
    COUNTED = ON_GPU(3000000, 96000000),
    POINTS = ON_GPU(100000, 1600000),
    CLUSTERS = 24,
    FEATURES = 20
};

static void saxpy(void *const *data)
{
    float *y = data[0];
    const float *x = data[1], *a = data[2];
    for (int i = 0; i < STREAM; i++)
        y[i] += *a * x[i];
}

static void triad(void *const *data)
{
    float *a = data[0];
    const float *b = data[1], *c = data[2], *scalar = data[3];
    for (int i = 0; i < STREAM; i++)
        a[i] = b[i] + *scalar * c[i];
}

static void correct_gamma(void *const *data)
{
    float *out = data[0];
    const float *in = data[1], *exposure = data[2];
    for (int i = 0; i < 3 * PIXELS; i++)
        out[i] = powf(in[i] * *exposure / (in[i] * *exposure + 1), 1 / 2.2f);
}

static void reduce(void *const *data)
{
    float *sums = data[0];
    const float *in = data[1];
    for (int i = 0; i < REDUCED; i++)
        sums[i / GROUP] += in[i];
}

static void scan_inclusive(void *const *data)
{
    int32_t *out = data[0];
    const int32_t *in = data[1];
    for (int i = 0; i < SCANNED; i++)
        out[i] = in[i] + (i % GROUP ? out[i - 1] : 0);
}

static void scan_exclusive(void *const *data)
{
    int32_t *out = data[0];
    const int32_t *in = data[1];
    for (int i = 0; i < SCANNED; i++)
        out[i] = i % GROUP ? out[i - 1] + in[i - 1] : 0;
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort(void *const *data)
{
    uint32_t *out = data[0];
    memcpy(out, data[1], SORTED * sizeof *out);
    for (int i = 0; i < SORTED; i += GROUP)
        qsort(out + i, GROUP, sizeof *out, compare_keys);
}

static void histogram(void *const *data)
{
    uint32_t *total = data[0];
    const uint8_t *bytes = data[1];
    for (int i = 0; i < COUNTED; i++)
        total[bytes[i]]++;
}

static void kmeans(void *const *data)
{
    int32_t *membership = data[0];
    const float *points = data[1], *centres = data[2];
    for (int point = 0; point < POINTS; point++) {
        float least = INFINITY;
        for (int c = 0; c < CLUSTERS; c++) {
            float distance2 = 0;
            for (int f = 0; f < FEATURES; f++) {
                float d = points[f * POINTS + point] - centres[c * FEATURES + f];
                distance2 += d * d;
            }
            if (distance2 < least) {
                least = distance2;
                membership[point] = c;
            }
        }
    }
}

const struct benchmark array_benchmarks[] = {
    {.name = "saxpy",
     .bytes = 12.0 * STREAM,
     .global = {STREAM},
     .arguments = {IN_OUT(F32, STREAM, -1, 1), IN(F32, STREAM, -1, 1), SCALAR(F32, 2.5),
                   SCALAR(I32, STREAM)},
     .reference = saxpy,
     .tolerance = 1e-6},
    {.name = "triad4",
     .bytes = 12.0 * STREAM,
     .global = {STREAM / 4},
     .local = {96},
     .arguments = {OUT(F32, STREAM), IN(F32, STREAM, -1, 1), IN(F32, STREAM, -1, 1),
                   SCALAR(F32, 3)},
     .reference = triad,
     .tolerance = 1e-6},
    {.name = "gamma",
     .global = {ROUND_UP(PIXELS, 128)},
     .local = {128},
     .arguments = {OUT(F32, 3 * PIXELS), IN(F32, 3 * PIXELS, 0, 8), SCALAR(F32, 0.7),
                   SCALAR(U32, PIXELS)},
     .reference = correct_gamma,
     .tolerance = 2e-6},
    {.name = "reduce_tree",
     .bytes = 4.0 * REDUCED,
     .global = {ROUND_UP(REDUCED, GROUP)},
     .local = {GROUP},
     .arguments = {OUT(F32, ROUND_UP(REDUCED, GROUP) / GROUP), IN(F32, REDUCED, 0, 1),
                   SCALAR(U32, REDUCED), LOCAL(F32, GROUP)},
     .reference = reduce,
     .tolerance = 1e-5},
    {.name = "scan_doubling",
     .global = {SCANNED},
     .local = {GROUP},
     .arguments = {OUT(I32, SCANNED), IN(I32, SCANNED, -1000, 1000), LOCAL(I32, GROUP)},
     .reference = scan_inclusive},
    {.name = "scan_tree",
     .global = {SCANNED / 2},
     .local = {GROUP / 2},
     .arguments = {OUT(I32, SCANNED), IN(I32, SCANNED, -1000, 1000), LOCAL(I32, GROUP)},
     .reference = scan_exclusive},
    {.name = "bitonic_sort",
     .global = {SORTED},
     .local = {GROUP},
     .arguments = {OUT(U32, SORTED), IN(U32, SORTED, 0, ANY_U32), LOCAL(U32, GROUP)},
     .reference = sort},
    {.name = "histogram",
     .global = {ON_GPU(16384, 524288)},
     .local = {128},
     .arguments = {IN_OUT(U32, 256, 0, 0), IN(U8, COUNTED, 0, 256), SCALAR(U32, COUNTED)},
     .reference = histogram},
    {.name = "kmeans",
     .flops = 3.0 * POINTS * CLUSTERS * FEATURES,
     .global = {ROUND_UP(POINTS, 256)},
     .local = {256},
     .arguments = {OUT(I32, POINTS), IN(F32, POINTS *FEATURES, 0, 1),
                   IN(F32, CLUSTERS *FEATURES, 0, 1), SCALAR(I32, POINTS), SCALAR(I32, CLUSTERS),
                   SCALAR(I32, FEATURES)},
     .reference = kmeans,
     .outliers = 5e-5},
    {0},
};
