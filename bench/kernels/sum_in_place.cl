/* The sum is kept in a buffer, which might be the same as the input. */
kernel void sum_in_place(global float *c, global const float *a, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    c[y * n + x] = 0;
    for (int k = 0; k < n; k++)
        c[y * n + x] += a[y * n + k] * a[k * n + x];
}
