/* Each work-item walks its own row from the right. The rows share a cache set. */
#define N 1024
kernel void own_row_backwards(global float *out, global const float *a, global const float *b)
{
    int row = get_global_id(0) * N;
    if (row < N * N)
        for (int step = 0; step < N - 2; step++)
            out[row + N - 2 - step] =
                (a[row + N - 2 - step] - a[row + N - 3 - step] * b[row + N - 3 - step]) /
                (1 + b[row + N - 2 - step]);
}
