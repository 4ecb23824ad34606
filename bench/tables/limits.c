/* What a GPU can do at best. */
#include "bench/benchmark.h"

#include <string.h>

enum {
    ITEMS = 1 << 22,
    TRIPS = 1024,
    COPIED = 1 << 26
};

static void count_up(void *const *data)
{
    float *out = data[0];
    for (int i = 0; i < ITEMS; i++)
        out[i] = 28 + 8 * TRIPS;
}

static void copy(void *const *data)
{
    memcpy(data[0], data[1], COPIED * sizeof(float));
}

const struct benchmark limit_benchmarks[] = {
    {.name = "limit_fma",
     .flops = 2.0 * 8 * TRIPS * ITEMS,
     .global = {ITEMS},
     .local = {256},
     .arguments = {OUT(F32, ITEMS), SCALAR(F32, 1), SCALAR(F32, 1), SCALAR(I32, TRIPS)},
     .reference = count_up},
    {.name = "limit_copy",
     .bytes = 8.0 * COPIED,
     .global = {COPIED / 4},
     .local = {256},
     .arguments = {OUT(F32, COPIED), IN(F32, COPIED, 0, 1)},
     .reference = copy},
    {0},
};
