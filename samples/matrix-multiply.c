/* Multiplies two matrices with a tiled kernel that ioc compiled beforehand.
 *
 * usage: matrix-multiply [-platform=NAME] [BINARY]
 */
#include "samples/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 300,
    COLUMNS = 250,
    DEPTH = 200,
    TILE = 16
};

static float a[ROWS][DEPTH], b[DEPTH][COLUMNS], c[ROWS][COLUMNS];

static size_t whole_tiles(size_t size)
{
    return (size + TILE - 1) / TILE * TILE;
}

static void multiply_on_device(const struct options *options)
{
    struct host host = host_open(options->platform, CL_DEVICE_TYPE_DEFAULT);
    cl_program program = options_load_program(options, &host);
    cl_kernel kernel = host_create_kernel(program, "matrix_multiply");
    cl_mem buffers[] = {host_create_buffer(&host, sizeof c, NULL),
                        host_create_buffer(&host, sizeof a, a),
                        host_create_buffer(&host, sizeof b, b)};
    const cl_int sizes[] = {ROWS, COLUMNS, DEPTH};

    for (cl_uint i = 0; i < 3; i++) {
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]));
        CHECK(clSetKernelArg(kernel, 3 + i, sizeof sizes[i], &sizes[i]));
    }

    size_t global[] = {whole_tiles(COLUMNS), whole_tiles(ROWS)}, local[] = {TILE, TILE};
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
    host_read_buffer(&host, buffers[0], sizeof c, c);

    for (int i = 0; i < 3; i++)
        CHECK(clReleaseMemObject(buffers[i]));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    host_close(&host);
}

static void check_element(int row, int column)
{
    double expected = 0;
    for (int k = 0; k < DEPTH; k++)
        expected += (double)a[row][k] * b[k][column];
    if (!(fabs(c[row][column] - expected) <= 1e-3))
        host_fail("row %d, column %d is %.9g, not %.9g", row, column, c[row][column], expected);
}

int main(int argc, char **argv)
{
    struct options options =
        options_parse(argc, argv, (struct sample){"[BINARY]", 0, BINARY, SOURCE});
    for (int k = 0; k < DEPTH; k++) {
        for (int row = 0; row < ROWS; row++)
            a[row][k] = sinf((float)(row * k + 1));
        for (int column = 0; column < COLUMNS; column++)
            b[k][column] = cosf((float)(3 * column * k + column));
    }

    multiply_on_device(&options);

    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            check_element(row, column);
    printf("Multiplied %d x %d by %d x %d; every element matches C.\n", ROWS, DEPTH, DEPTH,
           COLUMNS);
    return EXIT_SUCCESS;
}
