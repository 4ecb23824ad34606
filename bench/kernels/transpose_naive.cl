/* Transposition straight from global memory to global memory. */
kernel void transpose_naive(global float *out, global const float *in, uint width, uint height)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] = in[y * width + x];
}
