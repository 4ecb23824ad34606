/* Fourier transforms. */
#include "bench/benchmark.h"

#include <complex.h>
#include <math.h>

enum {
    VOXELS = SIZED(28000, 448000, 448000),
    SAMPLES = 400,
    BUTTERFLIES = ON_GPU(3 << 19, 3 << 22),
    SPAN = 4096,
    POINTS = 256,
    TRANSFORMS = ON_GPU(1500, 48000)
};

static void fourier_sum(void *const *data)
{
    float *real = data[0], *imaginary = data[1], (*xyz)[3] = data[2], (*samples)[4] = data[3];
    for (int i = 0; i < VOXELS; i++) {
        for (int k = 0; k < SAMPLES; k++) {
            const float *s = samples[k], *p = xyz[i];
            float phase = 2 * (float)M_PI * (s[0] * p[0] + s[1] * p[1] + s[2] * p[2]);
            real[i] += s[3] * cosf(phase);
            imaginary[i] += s[3] * sinf(phase);
        }
    }
}

static void fft_pass(void *const *data)
{
    float complex *out = data[0];
    const float complex *in = data[1];
    for (int i = 0; i < BUTTERFLIES; i++) {
        int k = i % SPAN;
        float complex turned = in[i + BUTTERFLIES] * (float complex)cexp(-I * M_PI * k / SPAN);
        out[2 * i - k] = in[i] + turned;
        out[2 * i - k + SPAN] = in[i] - turned;
    }
}

/* Transforms the `n` elements of `in` that lie `stride` apart. */
static void fft(float complex *out, const float complex *in, int n, int stride)
{
    int half = n / 2;
    if (n == 1) {
        *out = *in;
        return;
    }
    fft(out, in, half, 2 * stride);
    fft(out + half, in + stride, half, 2 * stride);
    for (int k = 0; k < half; k++) {
        float complex turned = out[k + half] * (float complex)cexp(-I * M_PI * k / half);
        out[k + half] = out[k] - turned;
        out[k] += turned;
    }
}

static void fft_batch(void *const *data)
{
    float complex *out = data[0];
    const float complex *in = data[1];
    for (int i = 0; i < TRANSFORMS * POINTS; i += POINTS)
        fft(out + i, in + i, POINTS, 1);
}

const struct benchmark signal_benchmarks[] = {
    {.name = "fourier_sum",
     .scales = true,
     .global = {VOXELS},
     .arguments = {OUT(F32, VOXELS), OUT(F32, VOXELS), IN(F32, 3 * VOXELS, -2, 2),
                   IN(F32, 4 * SAMPLES, -1, 1), SCALAR(I32, SAMPLES)},
     .reference = fourier_sum,
     .tolerance = 2e-4},
    {.name = "fft_pass",
     .global = {BUTTERFLIES},
     .arguments = {OUT(F32, 4 * BUTTERFLIES), IN(F32, 4 * BUTTERFLIES, -1, 1), SCALAR(I32, SPAN)},
     .reference = fft_pass,
     .tolerance = 5e-6},
    {.name = "fft_local",
     .global = {(size_t)TRANSFORMS * POINTS / 2},
     .local = {POINTS / 2},
     .arguments = {OUT(F32, 2 * TRANSFORMS * POINTS), IN(F32, 2 * TRANSFORMS * POINTS, -1, 1)},
     .reference = fft_batch,
     .tolerance = 1e-4},
    {0},
};
