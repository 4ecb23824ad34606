/* Each work-item walks a whole row of a 3-D grid, with private rows of partial sums. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void own_row_stencil(global double *out, global const double *in, global const double *load,
                            int nx, int ny)
{
    int z = get_global_id(0) + 1, y = get_global_id(1) + 1, plane = nx * ny,
        row = z * plane + y * nx;
    double cross[130], corners[130];
    for (int x = 0; x < nx; x++) {
        int at = row + x;
        cross[x] = in[at - nx] + in[at + nx] + in[at - plane] + in[at + plane];
        corners[x] =
            in[at - plane - nx] + in[at - plane + nx] + in[at + plane - nx] + in[at + plane + nx];
    }
    for (int x = 1; x < nx - 1; x++)
        out[row + x] = load[row + x] + 0.5 * in[row + x] +
                       0.05 * (cross[x - 1] + corners[x] + cross[x + 1]) +
                       0.01 * (corners[x - 1] + corners[x + 1]);
}
