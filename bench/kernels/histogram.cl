/* Counts bytes in local memory, then adds each work-group's counts to the total. */
kernel void histogram(global uint *total, global const uchar *data, uint n)
{
    local uint bins[256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&total[bin], bins[bin]);
}
