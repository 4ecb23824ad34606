/* Dense and sparse matrices. */
#include "bench/benchmark.h"

enum {
    NAIVE = SIZED(360, 1400, 1600),
    TILED = SIZED(560, 1424, 1600),
    ROWS = ON_GPU(3000, 120000),
    COLUMNS = ON_GPU(2500, 600),
    SPARSE_ROWS = ON_GPU(150000, 1500000),
    LONGEST_ROW = 32,
    ENTRIES = SPARSE_ROWS * LONGEST_ROW,
    WIDTH = ON_GPU(2200, 7200),
    HEIGHT = ON_GPU(1800, 6400)
};

static void multiply(void *const *data)
{
    float *c = data[0];
    const float *a = data[1], *b = data[2];
    int n = *(int32_t *)data[3];
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                c[row * n + column] += a[row * n + k] * b[k * n + column];
}

static void gemv(void *const *data)
{
    float *y = data[0];
    const float *a = data[1], *x = data[2];
    for (int row = 0; row < ROWS; row++)
        for (int k = 0; k < COLUMNS; k++)
            y[row] += a[row * COLUMNS + k] * x[k];
}

static void fill_row_starts(void *data, size_t count)
{
    int32_t *starts = data;
    for (size_t row = 1; row < count; row++)
        starts[row] = starts[row - 1] + (int32_t)random_between(1, LONGEST_ROW);
}

static void spmv(void *const *data)
{
    float *y = data[0];
    const int32_t *starts = data[1], *columns = data[2];
    const float *values = data[3], *x = data[4];
    for (int row = 0; row < SPARSE_ROWS; row++)
        for (int k = starts[row]; k < starts[row + 1]; k++)
            y[row] += values[k] * x[columns[k]];
}

static void transpose(void *const *data)
{
    float *out = data[0];
    const float *in = data[1];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            out[x * HEIGHT + y] = in[y * WIDTH + x];
}

const struct benchmark matrix_benchmarks[] = {
    {.name = "matmul_naive",
     .flops = 2.0 * NAIVE * NAIVE * NAIVE,
     .scales = true,
     .global = {NAIVE, NAIVE},
     .arguments = {OUT(F32, NAIVE *NAIVE), IN(F32, NAIVE *NAIVE, -1, 1),
                   IN(F32, NAIVE *NAIVE, -1, 1), SCALAR(I32, NAIVE)},
     .reference = multiply,
     .tolerance = 1e-4},
    {.name = "matmul_tiled",
     .flops = 2.0 * TILED * TILED * TILED,
     .scales = true,
     .global = {TILED, TILED},
     .local = {16, 16},
     .arguments = {OUT(F32, TILED *TILED), IN(F32, TILED *TILED, -1, 1),
                   IN(F32, TILED *TILED, -1, 1), SCALAR(I32, TILED)},
     .reference = multiply,
     .tolerance = 1e-4},
    {.name = "gemv",
     .bytes = 4.0 * ROWS * COLUMNS,
     .global = {ROUND_UP(ROWS, 64)},
     .local = {64},
     .arguments = {OUT(F32, ROWS), IN(F32, ROWS *COLUMNS, -1, 1), IN(F32, COLUMNS, -1, 1),
                   SCALAR(U32, ROWS), SCALAR(U32, COLUMNS)},
     .reference = gemv,
     .tolerance = 2e-4},
    {.name = "spmv_csr",
     .global = {ROUND_UP(SPARSE_ROWS, 128)},
     .local = {128},
     .arguments = {OUT(F32, SPARSE_ROWS), FILLED(I32, SPARSE_ROWS + 1, fill_row_starts),
                   IN(I32, ENTRIES, 0, SPARSE_ROWS), IN(F32, ENTRIES, -1, 1),
                   IN(F32, SPARSE_ROWS, -1, 1), SCALAR(I32, SPARSE_ROWS)},
     .reference = spmv,
     .tolerance = 1e-5},
    {.name = "transpose_naive",
     .bytes = 8.0 * WIDTH * HEIGHT,
     .global = {WIDTH, HEIGHT},
     .arguments = {OUT(F32, WIDTH *HEIGHT), IN(F32, WIDTH *HEIGHT, -1, 1), SCALAR(U32, WIDTH),
                   SCALAR(U32, HEIGHT)},
     .reference = transpose},
    {.name = "transpose_tiled",
     .bytes = 8.0 * WIDTH * HEIGHT,
     .global = {ROUND_UP(WIDTH, 16), ROUND_UP(HEIGHT, 16)},
     .local = {16, 16},
     .arguments = {OUT(F32, WIDTH *HEIGHT), IN(F32, WIDTH *HEIGHT, -1, 1), SCALAR(U32, WIDTH),
                   SCALAR(U32, HEIGHT)},
     .reference = transpose},
    {0},
};
