/* The mean of each voxel's 27 neighbours, clamped at the faces. */
static float voxel(global const float *volume, int n, int x, int y, int z)
{
    x = min(max(x, 0), n - 1);
    y = min(max(y, 0), n - 1);
    z = min(max(z, 0), n - 1);
    return volume[((size_t)z * n + y) * n + x];
}

kernel void box3d(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float sum = 0.0f;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sum += voxel(in, n, x + dx, y + dy, z + dz);
    out[((size_t)z * n + y) * n + x] = sum / 27.0f;
}
