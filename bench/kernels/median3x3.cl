/* A median filter on bytes, sorting a private window. */
kernel void median3x3(global uchar *out, global const uchar *in, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    uchar window[9];
    int count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            window[count++] =
                in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    for (int i = 0; i < 5; i++) {
        for (int j = i + 1; j < 9; j++) {
            if (window[j] < window[i]) {
                uchar smaller = window[j];
                window[j] = window[i];
                window[i] = smaller;
            }
        }
    }
    out[y * width + x] = window[4];
}
