#include "bench/probes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* CHAINS independent sums hide the latency of arithmetic, and still fit in the registers. */
#ifdef __AVX512F__
#define LANES 16
#define CHAINS 24
#define STREAM _mm512_stream_ps
#elif defined(__AVX__)
#define LANES 8
#define CHAINS 12
#define STREAM _mm256_stream_ps
#elif defined(__x86_64__)
#define LANES 4
#define CHAINS 12
#define STREAM _mm_stream_ps
#else
#define LANES 4
#define CHAINS 24
#endif

typedef float vector __attribute__((vector_size(4 * LANES), may_alias));

#define AT(array, i) (*(vector *)((array) + (i)))
#define UNROLLED _Pragma("GCC unroll 24")

static float sum_lanes(vector v)
{
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += v[lane];
    return sum;
}

/* The probes share one signature, though not all write to `a`. */
// NOLINTBEGIN(readability-non-const-parameter)

static float multiply_add(float *a, const float *b, const float *c, float scalar)
{
    (void)a, (void)b, (void)c;
    vector zero = {0}, one = zero + scalar, total = zero, chains[CHAINS];

    /* Chains that started alike would be merged into one. */
    UNROLLED
    for (int k = 0; k < CHAINS; k++)
        chains[k] = one * (float)k;
    for (int step = 0; step < CHUNK_FMAS / (CHAINS * LANES); step++) {
        UNROLLED
        for (int k = 0; k < CHAINS; k++)
            chains[k] = chains[k] * one + one;
    }
    UNROLLED
    for (int k = 0; k < CHAINS; k++)
        total += chains[k] - (float)k;
    return sum_lanes(total);
}

/* Reads four pages at once: one stream alone leaves the prefetchers short of work. */
static float read_all(float *a, const float *b, const float *c, float scalar)
{
    (void)b, (void)c, (void)scalar;
    vector sums[4] = {0};
    for (int i = 0; i < CHUNK / 4; i += LANES) {
        UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] += AT(a, k * (CHUNK / 4) + i);
    }
    return sum_lanes(sums[0] + sums[1] + sums[2] + sums[3]);
}

// NOLINTEND(readability-non-const-parameter)

/* The multiplication keeps this from becoming a call of memcpy, which chooses its own stores. */
static float copy(float *a, const float *b, const float *c, float scalar)
{
    (void)c;
    for (int i = 0; i < CHUNK; i += LANES)
        AT(a, i) = scalar * AT(b, i);
    return 0;
}

static float triad(float *a, const float *b, const float *c, float scalar)
{
    for (int i = 0; i < CHUNK; i += LANES)
        AT(a, i) = AT(b, i) + scalar * AT(c, i);
    return 0;
}

#ifdef STREAM
static float copy_non_temporal(float *a, const float *b, const float *c, float scalar)
{
    (void)c;
    for (int i = 0; i < CHUNK; i += LANES)
        STREAM(a + i, scalar * AT(b, i));
    return 0;
}

static float triad_non_temporal(float *a, const float *b, const float *c, float scalar)
{
    for (int i = 0; i < CHUNK; i += LANES)
        STREAM(a + i, AT(b, i) + scalar * AT(c, i));
    return 0;
}
#endif

const struct probe PROBES[] = {
    {"fma", 0, multiply_add, 0},
    {"read", 1, read_all, 0},
    {"copy", 2, copy, 1},
    {"triad", 3, triad, 2},
#ifdef STREAM
    {"copy-nt", 2, copy_non_temporal, 1},
    {"triad-nt", 3, triad_non_temporal, 2},
#endif
    {0},
};
