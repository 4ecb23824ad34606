/* The sum of each work-group's elements, by halving. */
kernel void reduce_tree(global float *sums, global const float *in, uint n, local float *partial)
{
    uint lid = get_local_id(0), gid = get_global_id(0);
    partial[lid] = gid < n ? in[gid] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            partial[lid] += partial[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
