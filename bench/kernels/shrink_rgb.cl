/* Pixels of three bytes, read at a scale that is known only at run time and written mirrored. */
kernel void shrink_rgb(global uchar *out, global const uchar *in, float scale, int in_width)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    int from = (int)(y * scale) * in_width + (int)(x * scale);
    vstore3(rhadd(vload3(from, in), vload3(from + 1, in)), y * width + width - 1 - x, out);
}
