/* All-pairs gravity, with the bodies staged through local memory. */
kernel void nbody_tiled(global float4 *acceleration, global const float4 *bodies, uint n,
                        float softening, local float4 *tile)
{
    uint gid = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
    float4 self = bodies[gid];
    float3 sum = 0.0f;
    for (uint base = 0; base < n; base += size) {
        tile[lid] = bodies[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < size; j++) {
            float3 d = tile[j].xyz - self.xyz;
            float inverse = 1.0f / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
            sum += d * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    acceleration[gid] = (float4)(sum, 0.0f);
}
