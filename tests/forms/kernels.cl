kernel void add(global int *out, global const int *in, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] += in[i] + get_global_size(0);
}

/* Sums into global memory, along rows that are aligned only if `n` is. */
kernel void product(global int *out, global const int *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    for (int k = 0; k < n; k++)
        out[y * get_global_size(0) + x] += in[y * n + k] * in[k * n + x];
}

/* Groups along x share one tile, and those along y the other. */
kernel void tiles(global int *out, global const int *in, int n, local int *columns)
{
    local int rows[16];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    rows[ly * 4 + lx] = in[y * n + lx];
    columns[ly * 4 + lx] = in[ly * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = get_group_id(0) + 10 * get_num_groups(1) + 100 * get_local_size(0);
    for (int k = 0; k < 4; k++)
        sum += rows[ly * 4 + k] * columns[k * 4 + lx];
    out[y * get_global_size(0) + x] = sum;
}

kernel void count(global int *out, global const int *in, int n)
{
    atomic_add(out + in[get_global_id(0)] % n, 1);
}
