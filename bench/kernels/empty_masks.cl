/* Most groups lie past the end of the data, so their loads have no lane on. */
kernel void empty_masks(global int *out, global const int *in, int n, int rounds)
{
    local int tile[256];
    int me = get_local_id(0), at = (int)get_group_id(0) * 16384 + me - 8, sum = 0;
    bool inside = at >= 0 && at < n;
    for (int r = 0; r < rounds; r++) {
        if (inside && me > r)
            tile[me] = in[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (inside && me > r)
            sum += tile[me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (inside)
        out[at] = sum;
}
