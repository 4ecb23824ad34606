/* A European call on a binomial lattice: a work-group to an option, a work-item to a leaf. */
kernel void binomial(global float *call, global const float *spot, global const float *strike,
                     float up, float p_up, float p_down, local float *value)
{
    int lid = get_local_id(0), option = get_group_id(0);
    int steps = get_local_size(0) - 1;
    value[lid] = fmax(spot[option] * exp(up * (2 * lid - steps)) - strike[option], 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int level = steps; level > 0; level--) {
        float next = 0;
        if (lid < level)
            next = p_up * value[lid + 1] + p_down * value[lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < level)
            value[lid] = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        call[option] = value[0];
}
