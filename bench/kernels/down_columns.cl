/* A column to a work-item: each element's distance from the column's mean, times the height. */
kernel void down_columns(global int *out, global const int *in, int width, int height)
{
    int x = get_global_id(0), sum = 0;
    if (x >= width)
        return;
    for (int y = 0; y < height; y++)
        sum += in[y * width + x];
    for (int y = 0; y < height; y++)
        out[y * width + x] = in[y * width + x] * height - sum;
}
