/* Four pixels in a vector of bytes, which fills a register as it is. */
kernel void swap_channels(global uchar16 *out, global const uchar16 *in)
{
    size_t i = get_global_id(0);
    out[i] = add_sat(in[i].s21036547a98bedcf, (uchar16)40);
}
