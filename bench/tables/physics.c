/* Particles. */
#include "bench/benchmark.h"

#include <math.h>

enum {
    BODIES = SIZED(3840, 16384, 524288),
    SOURCES = ON_GPU(BODIES, 1024), /* the bodies that pull, so that the reference is quick */
    FLOPS_PER_PAIR = 20,            /* by convention */
    ATOMS = ON_GPU(30000, 480000),
    NEIGHBOURS = 80
};

static void nbody(void *const *data)
{
    float (*acceleration)[4] = data[0], (*bodies)[4] = data[1];
    const float *softening = data[3];
    for (int i = 0; i < BODIES; i++) {
        for (int j = 0; j < SOURCES; j++) {
            float d[3], r2 = *softening;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] = bodies[j][axis] - bodies[i][axis];
                r2 += d[axis] * d[axis];
            }
            float pull = bodies[j][3] / (r2 * sqrtf(r2));
            for (int axis = 0; axis < 3; axis++)
                acceleration[i][axis] += d[axis] * pull;
        }
    }
}

static void lennard_jones(void *const *data)
{
    double *energy = data[0], (*atoms)[4] = data[1];
    const int32_t *neighbours = data[2];
    const double *cutoff2 = data[5];
    for (int pair = 0; pair < NEIGHBOURS * ATOMS; pair++) {
        const double *self = atoms[pair % ATOMS], *other = atoms[neighbours[pair]];
        double r2 = 0;
        for (int axis = 0; axis < 3; axis++)
            r2 += (self[axis] - other[axis]) * (self[axis] - other[axis]);
        if (r2 > 0.5 && r2 < *cutoff2)
            energy[pair % ATOMS] += 4 * (pow(r2, -6) - pow(r2, -3));
    }
}

const struct benchmark physics_benchmarks[] = {
    {.name = "nbody",
     .flops = (double)FLOPS_PER_PAIR * BODIES * SOURCES,
     .scales = true,
     .global = {BODIES},
     .arguments = {OUT(F32, 4 * BODIES), IN(F32, 4 * BODIES, 1, 50), SCALAR(I32, SOURCES),
                   SCALAR(F32, 0.1)},
     .reference = nbody,
     .tolerance = 2e-4},
    {.name = "nbody_tiled",
     .flops = (double)FLOPS_PER_PAIR * BODIES * SOURCES,
     .scales = true,
     .global = {BODIES},
     .local = {128},
     .arguments = {OUT(F32, 4 * BODIES), IN(F32, 4 * BODIES, 1, 50), SCALAR(U32, SOURCES),
                   SCALAR(F32, 0.1), LOCAL(F32, 4 * 128)},
     .reference = nbody,
     .tolerance = 2e-4},
    {.name = "lennard_jones",
     .global = {ROUND_UP(ATOMS, 128)},
     .local = {128},
     .arguments = {OUT(F64, ATOMS), IN(F64, 4 * ATOMS, 0, 5), IN(I32, NEIGHBOURS *ATOMS, 0, ATOMS),
                   SCALAR(I32, NEIGHBOURS), SCALAR(I32, ATOMS), SCALAR(F64, 16)},
     .reference = lennard_jones,
     .tolerance = 1e-12},
    {0},
};
