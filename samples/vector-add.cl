kernel void vector_add(global float *sum, global const float *a, global const float *b, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        sum[i] = a[i] + b[i];
}
