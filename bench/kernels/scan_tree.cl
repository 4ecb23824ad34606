/* The exclusive prefix sums of each block, two elements to a work-item (Blelloch). */
kernel void scan_tree(global int *out, global const int *in, local int *tree)
{
    int lid = get_local_id(0), gid = get_global_id(0), n = 2 * get_local_size(0);
    tree[2 * lid] = in[2 * gid];
    tree[2 * lid + 1] = in[2 * gid + 1];
    int stride = 1;
    for (int active = n / 2; active > 0; active /= 2, stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active)
            tree[stride * (2 * lid + 2) - 1] += tree[stride * (2 * lid + 1) - 1];
    }
    if (lid == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        stride /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active) {
            int left = stride * (2 * lid + 1) - 1, right = left + stride;
            int carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * gid] = tree[2 * lid];
    out[2 * gid + 1] = tree[2 * lid + 1];
}
