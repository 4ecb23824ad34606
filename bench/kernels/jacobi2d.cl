/* One five-point Jacobi sweep over the interior of a grid. */
kernel void jacobi2d(global float *out, global const float *in, uint width, uint height)
{
    uint x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        uint i = y * width + x;
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }
}
