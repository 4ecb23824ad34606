/* Sorts each work-group's keys in local memory. */
kernel void bitonic_sort(global uint *out, global const uint *in, local uint *keys)
{
    uint lid = get_local_id(0), size = get_local_size(0);
    keys[lid] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 2; run <= size; run <<= 1) {
        for (uint gap = run >> 1; gap > 0; gap >>= 1) {
            uint partner = lid ^ gap;
            if (partner > lid) {
                uint a = keys[lid], b = keys[partner];
                bool ascending = (lid & run) == 0;
                if ((a > b) == ascending) {
                    keys[lid] = b;
                    keys[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[get_global_id(0)] = keys[lid];
}
