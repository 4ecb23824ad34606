/* The STREAM triad, four floats to a work-item. */
kernel void triad4(global float4 *a, global const float4 *b, global const float4 *c, float scalar)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + scalar * c[i];
}
