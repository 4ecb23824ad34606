/* Lennard-Jones energy in double precision, over a list of each atom's neighbours. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void lennard_jones(global double *energy, global const double4 *atoms,
                          global const int *neighbours, int count, int n, double cutoff2)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    double4 self = atoms[i];
    double sum = 0;
    for (int k = 0; k < count; k++) {
        double4 other = atoms[neighbours[k * n + i]];
        double dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
        double r2 = dx * dx + dy * dy + dz * dz;
        if (r2 > 0.5 && r2 < cutoff2) {
            double inverse6 = 1.0 / (r2 * r2 * r2);
            sum += 4.0 * inverse6 * (inverse6 - 1.0);
        }
    }
    energy[i] = sum;
}
