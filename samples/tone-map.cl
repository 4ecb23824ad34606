/* Maps linear light to sRGB bytes with Reinhard's global operator. `exposure` scales the scene, and
 * a luminance of `white`, after that, becomes pure white. Alpha is carried over. */
kernel void tone_map(global uchar4 *out, global const float4 *in, float exposure, float white)
{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float4 pixel = in[i];
    float3 colour = pixel.xyz * exposure;
    float luminance = dot(colour, (float3)(0.2126f, 0.7152f, 0.0722f));

    colour *= (1.0f + luminance / (white * white)) / (1.0f + luminance);
    colour = colour <= 0.0031308f ? 12.92f * colour : 1.055f * pow(colour, 1.0f / 2.4f) - 0.055f;
    out[i] = convert_uchar4_sat_rte(255.0f * (float4)(colour, pixel.w));
}
