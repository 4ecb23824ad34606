/* Pictures: a fractal and ray casting. */
#include "bench/benchmark.h"

#include <math.h>

enum {
    ZOOM = SIZED(1, 4, 4),
    WIDTH = 1000 * ZOOM,
    HEIGHT = 750 * ZOOM,
    ITERATIONS = 256,
    SPHERES = 24,
    VIEW = 320 * ZOOM,
    VOXELS = 160
};

static void mandelbrot(void *const *data)
{
    int32_t *out = data[0];
    const float *step = data[2];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int px = i % WIDTH, py = i / WIDTH;
        float cr = -2 + (float)px * *step, ci = -1.125f + (float)py * *step, x = 0, y = 0;
        for (; x * x + y * y <= 4 && out[i] < ITERATIONS; out[i]++) {
            float t = x * x - y * y + cr;
            y = 2 * x * y + ci;
            x = t;
        }
    }
}

struct sphere {
    float x, y, z, radius;
};

static void fill_spheres(void *data, size_t count)
{
    struct sphere *spheres = data;
    for (size_t i = 0; i < count / 4; i++) {
        spheres[i].x = (float)random_between(-5, 5);
        spheres[i].y = (float)random_between(-4, 4);
        spheres[i].z = (float)random_between(8, 14);
        spheres[i].radius = (float)random_between(0.3, 1);
    }
}

/* (x, y, z) is a unit vector. */
static double shade_ray(const struct sphere *spheres, double x, double y, double z)
{
    double nearest = INFINITY, shade = 0;
    for (const struct sphere *s = spheres; s < spheres + SPHERES; s++) {
        double along = s->x * x + s->y * y + s->z * z;
        double miss2 = s->x * s->x + s->y * s->y + s->z * s->z - along * along;
        if (miss2 > s->radius * s->radius)
            continue;
        double t = along - sqrt(s->radius * s->radius - miss2);
        if (t > 0 && t < nearest) {
            double lit = 0.48 * (x * t - s->x) + 0.6 * (y * t - s->y) - 0.64 * (z * t - s->z);
            nearest = t;
            shade = 0.1 + fmax(lit / s->radius, 0);
        }
    }
    return shade;
}

static void ray_spheres(void *const *data)
{
    float *image = data[0];
    for (int py = 0; py < HEIGHT; py++) {
        for (int px = 0; px < WIDTH; px++) {
            double x = px - WIDTH / 2.0, y = py - HEIGHT / 2.0, z = WIDTH;
            double length = sqrt(x * x + y * y + z * z);
            image[py * WIDTH + px] = (float)shade_ray(data[1], x / length, y / length, z / length);
        }
    }
}

/* Smooth clouds, so that neighbouring rays behave alike, as in a scan of something real. */
static void fill_volume(void *data, size_t count)
{
    uint8_t *volume = data;
    double wave[VOXELS];
    for (int i = 0; i < VOXELS; i++)
        wave[i] = sin(i * 0.11) + 0.3 * sin(i * 0.37);
    for (size_t i = 0; i < count; i++) {
        double sum = wave[i % VOXELS] + wave[i / VOXELS % VOXELS] + wave[i / VOXELS / VOXELS];
        volume[i] = (uint8_t)fmax(40 + 54 * sum, 0);
    }
}

static float march(const uint8_t *volume, float x, float y)
{
    float light = 0, clear = 1;
    for (int z = 0; z < VOXELS && x < VOXELS && y < VOXELS && clear >= 0.02f; z++) {
        float density = (float)volume[(z * VOXELS + (int)y) * VOXELS + (int)x] / 255;
        if (density >= 0.3f) {
            light += clear * 0.1f * density * density;
            clear *= 1 - 0.1f * density;
        }
        x += 0.25f;
        y += 0.125f;
    }
    return light;
}

static void ray_volume(void *const *data)
{
    float *image = data[0];
    for (int y = 0; y < VIEW; y++)
        for (int x = 0; x < VIEW; x++)
            image[y * VIEW + x] =
                march(data[1], (float)x * VOXELS / VIEW, (float)y * VOXELS / VIEW);
}

const struct benchmark render_benchmarks[] = {
    {.name = "mandelbrot",
     .scales = true,
     .global = {WIDTH, HEIGHT},
     .arguments = {OUT(I32, WIDTH *HEIGHT), SCALAR(I32, WIDTH), SCALAR(F32, 3.0 / 1024 / ZOOM),
                   SCALAR(I32, ITERATIONS)},
     .reference = mandelbrot,
     .outliers = 3e-3},
    {.name = "ray_spheres",
     .scales = true,
     .global = {ROUND_UP(WIDTH, 16), ROUND_UP(HEIGHT, 8)},
     .local = {16, 8},
     .arguments = {OUT(F32, WIDTH *HEIGHT), FILLED(F32, 4 * SPHERES, fill_spheres),
                   SCALAR(I32, SPHERES), SCALAR(I32, WIDTH), SCALAR(I32, HEIGHT)},
     .reference = ray_spheres,
     .tolerance = 3e-3,
     .outliers = 5e-4},
    {.name = "ray_volume",
     .scales = true,
     .global = {VIEW, VIEW},
     .arguments = {OUT(F32, VIEW *VIEW), FILLED(U8, VOXELS * VOXELS * VOXELS, fill_volume),
                   SCALAR(I32, VOXELS)},
     .reference = ray_volume,
     .tolerance = 1e-5,
     .outliers = 1e-4},
    {0},
};
