/* One seven-point step of the heat equation. The boundary keeps its temperature. */
kernel void heat3d(global float *out, global const float *in, int n, float alpha)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= n || y >= n || z >= n)
        return;
    int i = (z * n + y) * n + x;
    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
        out[i] = in[i];
        return;
    }
    float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + alpha * (around - 6.0f * in[i]);
}
