/* Marches slanted rays through a cube of densities until they leave it or turn opaque. */
kernel void ray_volume(global float *image, global const uchar *volume, int n)
{
    uint px = get_global_id(0), py = get_global_id(1), size = get_global_size(0);
    float3 position = (float3)(px * (float)n / size, py * (float)n / size, 0.0f);
    const float3 step = (float3)(0.25f, 0.125f, 1.0f);
    float light = 0.0f, clear = 1.0f;
    for (;; position += step) {
        int3 cell = convert_int3(position);
        if (any(cell >= n))
            break;
        float density = volume[(cell.z * n + cell.y) * n + cell.x] / 255.0f;
        if (density < 0.3f)
            continue;
        float opacity = 0.1f * density;
        light += clear * opacity * density;
        clear *= 1.0f - opacity;
        if (clear < 0.02f)
            break;
    }
    image[py * size + px] = light;
}
