/* Lays one RGBA image of bytes over another. */
kernel void alpha_blend(global uchar4 *out, global const uchar4 *front, global const uchar4 *back)
{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float4 f = convert_float4(front[i]), b = convert_float4(back[i]);
    out[i] = convert_uchar4_sat_rte(mix(b, f, f.w / 255.0f));
}
