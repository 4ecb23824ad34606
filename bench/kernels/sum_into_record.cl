/* A masked loop adds to the fields of the work-item's own record in global memory. */
typedef struct {
    float w, x, y, z;
} body;
kernel void sum_into_record(global body *force, global const body *at, int n, int rounds)
{
    local body near[100];
    int first = get_group_id(0) * n;
    for (int i = get_local_id(0); i < n; i += 128)
        force[first + i] = (body){0, 0, 0, 0};
    for (int r = 0; r < rounds; r++) {
        for (int i = get_local_id(0); i < n; i += 128)
            near[i] = at[(get_group_id(0) + r) % get_num_groups(0) * n + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = get_local_id(0); i < n; i += 128)
            for (int j = 0; j < n; j++) {
                float dx = near[i].x - near[j].x, dy = near[i].y - near[j].y,
                      dz = near[i].z - near[j].z;
                float s = near[j].w * exp(-(dx * dx + dy * dy + dz * dz));
                force[first + i].w += s;
                force[first + i].x += s * dx;
                force[first + i].y += s * dy;
                force[first + i].z += s * dz;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
