/* Edge strength in a grey image of bytes. */
kernel void sobel(global uchar *out, global const uchar *in, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    global const uchar *above = in + (y - 1) * width + x;
    global const uchar *here = above + width, *below = here + width;
    int gx = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
    int gy = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    out[y * width + x] = convert_uchar_sat(abs(gx) + abs(gy));
}
