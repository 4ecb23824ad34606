/* Each work-item multiplies its own chain of 5 by 5 matrices. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void own_matrices(global double *out, global const double *in, int steps)
{
    int me = get_global_id(1) * get_global_size(0) + get_global_id(0);
    global double *o = out + me * steps * 25;
    global const double *a = in + me * steps * 25;
    for (int e = 0; e < 25; e++)
        o[e] = a[e];
    for (int s = 1; s < steps; s++, o += 25) {
        a += 25;
#pragma unroll
        for (int r = 0; r < 5; r++)
#pragma unroll
            for (int c = 0; c < 5; c++)
                o[25 + 5 * r + c] =
                    0.4 * (a[5 * r] * o[c] + a[5 * r + 1] * o[5 + c] + a[5 * r + 2] * o[10 + c] +
                           a[5 * r + 3] * o[15 + c] + a[5 * r + 4] * o[20 + c]);
    }
}
