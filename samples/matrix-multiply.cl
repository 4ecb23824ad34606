#define TILE 16

/* c (rows x columns) = a (rows x depth) times b (depth x columns), all stored by rows.
 * A work-group computes one tile of c, staging a tile each of a and b in local memory. */
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix_multiply(global float *c, global const float *a, global const float *b,
                     int rows, int columns, int depth)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;

    for (int start = 0; start < depth; start += TILE) {
        a_tile[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0.0f;
        b_tile[y][x] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
