/* y = A x, a row to a work-item. */
kernel void gemv(global float *y, global const float *a, global const float *x, uint rows,
                 uint columns)
{
    uint row = get_global_id(0);
    if (row < rows) {
        global const float *line = a + row * columns;
        float sum = 0.0f;
        for (uint k = 0; k < columns; k++)
            sum += line[k] * x[k];
        y[row] = sum;
    }
}
