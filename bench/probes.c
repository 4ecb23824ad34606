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

/* A chunk is walked as several streams at once: one alone leaves the memory short of work. */
enum {
    STREAMS = 4,
    STRETCH = CHUNK / STREAMS,
    LINE = 16, /* floats in a cache line */
    LEAD = 256 /* floats */
};

#define EACH_VECTOR(i)                                                                             \
    for (int line = 0; line < STRETCH; line += LINE)                                               \
    UNROLLED for (int stream = 0; stream < STREAMS; stream++)                                      \
        UNROLLED for (int lane = 0, i = stream * STRETCH + line; lane < LINE;                      \
                      lane += LANES, i += LANES)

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

/* Loads a vector, and prefetches for its stream. */
static vector fetch(const float *array, int i)
{
    int ahead = i % STRETCH + LEAD < STRETCH ? LEAD : LEAD + CHUNK - STRETCH;
    if (i % LINE == 0)
        __builtin_prefetch(array + i + ahead);
    return AT(array, i);
}

static float read_all(float *a, const float *b, const float *c, float scalar)
{
    (void)b, (void)c, (void)scalar;
    vector sums[STREAMS] = {0};
    EACH_VECTOR (i)
        sums[stream] += fetch(a, i);
    return sum_lanes(sums[0] + sums[1] + sums[2] + sums[3]);
}

// NOLINTEND(readability-non-const-parameter)

/* The multiplication keeps this from becoming a call of memcpy, which chooses its own stores. */
static float copy(float *a, const float *b, const float *c, float scalar)
{
    (void)c;
    EACH_VECTOR (i)
        AT(a, i) = scalar * fetch(b, i);
    return 0;
}

static float triad(float *a, const float *b, const float *c, float scalar)
{
    EACH_VECTOR (i)
        AT(a, i) = fetch(b, i) + scalar * fetch(c, i);
    return 0;
}

#ifdef STREAM
static float copy_non_temporal(float *a, const float *b, const float *c, float scalar)
{
    (void)c;
    EACH_VECTOR (i)
        STREAM(a + i, scalar * fetch(b, i));
    return 0;
}

static float triad_non_temporal(float *a, const float *b, const float *c, float scalar)
{
    EACH_VECTOR (i)
        STREAM(a + i, fetch(b, i) + scalar * fetch(c, i));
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
