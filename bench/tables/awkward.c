/* Shapes from other people's programs on which a work-item to a lane does badly. */
#include "bench/benchmark.h"

#include <math.h>

enum {
    PRESENT = 8192,
    ROUNDS = 8,
    HEAVY_ITEMS = 8,
    HEAVY_TRIPS = 200000,
    OWNERS = 2048,
    ENTRIES = 32768,
    TABLES = 128,
    BINS = 1024,
    KEYS = 8192,
    CHAINS = 512,
    LINKS = 16,
    SIDE = 1024,
    NX = 130,
    NY = 66,
    BOXES = 128,
    BODIES = 100,
    WALKERS = 512,
    DRAWS = 400
};

static void sum_first_group(void *const *data)
{
    int32_t *out = data[0];
    const int32_t *in = data[1];
    for (int i = 0; i < 256 - 8; i++)
        out[i] = ROUNDS * in[i];
}

static void sum_random_pairs(void *const *data)
{
    float *out = data[0];
    const float *table = data[1];
    for (uint32_t item = 0; item < HEAVY_ITEMS; item++)
        for (uint32_t i = 0, state = 77 + item * 1013; i < HEAVY_TRIPS; i++) {
            state = state * 1664525U + 1013904223U;
            out[item] += table[state >> 20] * table[state >> 8 & 4095];
        }
}

static void insert_entries(void *const *data)
{
    int32_t (*rows)[32] = data[0];
    const int32_t *owner = data[1];
    int counts[OWNERS] = {0};
    for (uint32_t i = 0; i < ENTRIES; i++)
        for (uint32_t copy = 0; copy < 8; copy++) {
            int32_t *row = rows[owner[i]];
            int32_t value = (int32_t)((i * 2654435761U + copy * 40503U * i) >> 8);
            int at = counts[owner[i]] < 31 ? counts[owner[i]]++ : 31;
            for (; at > 0 && row[at - 1] > value; at--)
                row[at] = row[at - 1];
            row[at] = value;
        }
}

static void count_keys(void *const *data)
{
    int32_t (*tables)[BINS] = data[0];
    const int32_t *keys = data[1];
    for (int i = 0; i < TABLES * KEYS; i++)
        tables[i / KEYS][keys[i]]++;
}

static void multiply_chains(void *const *data)
{
    double (*out)[5][5] = data[0], (*in)[5][5] = data[1];
    for (int m = 0; m < CHAINS * LINKS; m++)
        for (int r = 0; r < 5; r++)
            for (int c = 0; c < 5; c++) {
                double sum = 0;
                for (int k = 0; m % LINKS && k < 5; k++)
                    sum += in[m][r][k] * out[m - 1][k][c];
                out[m][r][c] = m % LINKS ? 0.4 * sum : in[m][r][c];
            }
}

static void eliminate(void *const *data)
{
    float *out = data[0];
    const float *a = data[1], *b = data[2];
    for (int i = 0; i < SIDE * SIDE; i++)
        if (i % SIDE != 0 && i % SIDE != SIDE - 1)
            out[i] = (a[i] - a[i - 1] * b[i - 1]) / (1 + b[i]);
}

static void relax(void *const *data)
{
    /* By how many steps away a neighbour is, along x and across it. */
    static const double weights[2][3] = {{0.5, 0, 0.05}, {0, 0.05, 0.01}};
    double (*out)[NY][NX] = data[0], (*in)[NY][NX] = data[1], (*load)[NY][NX] = data[2];
    for (int z = 1; z < NX - 1; z++)
        for (int y = 1; y < NY - 1; y++)
            for (int x = 1; x < NX - 1; x++) {
                out[z][y][x] = load[z][y][x];
                for (int n = 0; n < 27; n++) {
                    int dx = n % 3 - 1, dy = n / 3 % 3 - 1, dz = n / 9 - 1;
                    out[z][y][x] +=
                        weights[dx != 0][(dy != 0) + (dz != 0)] * in[z + dz][y + dy][x + dx];
                }
            }
}

static void add_forces(void *const *data)
{
    float (*force)[BODIES][4] = data[0], (*at)[BODIES][4] = data[1];
    for (int n = 0; n < BOXES * ROUNDS; n++) {
        int box = n / ROUNDS;
        float (*near)[4] = at[(box + n % ROUNDS) % BOXES];
        for (int i = 0; i < BODIES; i++)
            for (int j = 0; j < BODIES; j++) {
                float d[] = {1, near[i][1] - near[j][1], near[i][2] - near[j][2],
                             near[i][3] - near[j][3]};
                float s = near[j][0] * expf(-(d[1] * d[1] + d[2] * d[2] + d[3] * d[3]));
                for (int k = 0; k < 4; k++)
                    force[box][i][k] += s * d[k];
            }
    }
}

static void walk(void *const *data)
{
    float *out = data[0];
    for (int item = 0; item < WALKERS; item++) {
        float x = 0.125F + (float)item / 1024;
        for (int draw = 0; draw < DRAWS * 8; draw++) {
            for (int i = 0; i < 4; i++) {
                x = x * 4 + 0.37F;
                x -= truncf(x);
            }
            out[item] += x;
        }
    }
}

const struct benchmark awkward_benchmarks[] = {
    {.name = "empty_masks",
     .global = {262144},
     .local = {256},
     .arguments = {OUT(I32, PRESENT), IN(I32, PRESENT, 0, 100), SCALAR(I32, PRESENT),
                   SCALAR(I32, ROUNDS)},
     .reference = sum_first_group},
    {.name = "few_heavy_items",
     .global = {HEAVY_ITEMS},
     .local = {1},
     .arguments = {OUT(F32, HEAVY_ITEMS), IN(F32, 4096, 0, 1), SCALAR(I32, HEAVY_TRIPS)},
     .reference = sum_random_pairs,
     .tolerance = 1e-5},
    {.name = "one_lane_at_a_time",
     .global = {OWNERS},
     .local = {128},
     .arguments = {OUT(I32, OWNERS * 32), IN(I32, ENTRIES, 0, OWNERS), SCALAR(I32, ENTRIES)},
     .reference = insert_entries},
    {.name = "own_histogram",
     .global = {TABLES},
     .local = {1},
     .arguments = {OUT(I32, TABLES *BINS), IN(I32, TABLES *KEYS, 0, BINS), SCALAR(I32, KEYS)},
     .reference = count_keys},
    {.name = "own_matrices",
     .global = {32, CHAINS / 32},
     .local = {32, 1},
     .arguments = {OUT(F64, CHAINS * LINKS * 25), IN(F64, CHAINS * LINKS * 25, 0, 1),
                   SCALAR(I32, LINKS)},
     .reference = multiply_chains,
     .tolerance = 1e-13},
    {.name = "own_row_backwards",
     .global = {SIDE},
     .local = {256},
     .arguments = {OUT(F32, SIDE *SIDE), IN(F32, SIDE *SIDE, 0, 1), IN(F32, SIDE *SIDE, 0, 1)},
     .reference = eliminate,
     .tolerance = 1e-6},
    {.name = "own_row_stencil",
     .global = {NX - 2, NY - 2},
     .local = {16, 16},
     .arguments = {OUT(F64, NX * NY * NX), IN(F64, NX * NY * NX, 0, 1), IN(F64, NX * NY * NX, 0, 1),
                   SCALAR(I32, NX), SCALAR(I32, NY)},
     .reference = relax,
     .tolerance = 1e-13},
    {.name = "sum_into_record",
     .global = {(size_t)BOXES * 128},
     .local = {128},
     .arguments = {OUT(F32, BOXES * BODIES * 4), IN(F32, BOXES * BODIES * 4, 0, 1),
                   SCALAR(I32, BODIES), SCALAR(I32, ROUNDS)},
     .reference = add_forces,
     .tolerance = 2e-4},
    {.name = "volatile_counter",
     .global = {WALKERS},
     .local = {32},
     .arguments = {OUT(F32, WALKERS), SCALAR(I32, DRAWS)},
     .reference = walk,
     .tolerance = 1e-6},
    {0},
};
