/* Exposure and gamma correction of packed RGB pixels. */
kernel void gamma(global float *out, global const float *in, float exposure, uint pixels)
{
    uint i = get_global_id(0);
    if (i >= pixels)
        return;
    float3 colour = vload3(i, in) * exposure;
    vstore3(pow(colour / (colour + 1.0f), (float3)(1.0f / 2.2f)), i, out);
}
