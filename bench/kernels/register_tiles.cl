/* Each work-item keeps 4 x 4 elements of a matrix product. */
kernel void register_tiles(global float4 *c, global const float4 *a, global const float4 *b, int n)
{
    int x = get_global_id(0), y = get_global_id(1) * 4, w = n / 4;
    float4 s[4] = {0, 0, 0, 0};
    for (int k = 0; k < w; k++) {
        global const float4 *column = b + 4 * k * w + x;
        for (int r = 0; r < 4; r++) {
            float4 v = a[(y + r) * w + k];
            s[r] += v.x * column[0] + v.y * column[w] + v.z * column[2 * w] + v.w * column[3 * w];
        }
    }
    for (int r = 0; r < 4; r++)
        c[(y + r) * w + x] = s[r];
}
