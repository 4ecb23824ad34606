/* A few work-items walk the whole of two long arrays. */
kernel void grid_stride(global float *sums, global const float *a, global const float *b, int n)
{
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    sums[get_global_id(0)] = sum;
}
