/* The inclusive prefix sums of each work-group's elements (Hillis and Steele). */
kernel void scan_doubling(global int *out, global const int *in, local int *sums)
{
    size_t lid = get_local_id(0), gid = get_global_id(0);
    sums[lid] = in[gid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t offset = 1; offset < get_local_size(0); offset *= 2) {
        int before = lid >= offset ? sums[lid - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lid] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[gid] = sums[lid];
}
