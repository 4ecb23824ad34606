/* A GPU's bandwidth: a copy in its widest loads. */
kernel void limit_copy(global float4 *out, global const float4 *in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}
