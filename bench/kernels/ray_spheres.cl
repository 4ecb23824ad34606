/* Casts a ray from the origin through each pixel, and shades the nearest sphere that it hits. */
typedef struct {
    float x, y, z, radius;
} Sphere;

static bool intersect(float3 direction, float3 centre, float radius, float *t)
{
    float along = dot(centre, direction);
    float discriminant = along * along - dot(centre, centre) + radius * radius;
    if (discriminant < 0.0f)
        return false;
    *t = along - sqrt(discriminant);
    return *t > 0.0f;
}

kernel void ray_spheres(global float *image, global const Sphere *spheres, int count, int width,
                        int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float3 direction = normalize((float3)(x - 0.5f * width, y - 0.5f * height, (float)width));
    float nearest = INFINITY;
    int hit = -1;
    for (int i = 0; i < count; i++) {
        Sphere s = spheres[i];
        float t;
        if (intersect(direction, (float3)(s.x, s.y, s.z), s.radius, &t) && t < nearest) {
            nearest = t;
            hit = i;
        }
    }
    float shade = 0.0f;
    if (hit >= 0) {
        Sphere s = spheres[hit];
        float3 normal = normalize(direction * nearest - (float3)(s.x, s.y, s.z));
        shade = 0.1f + fmax(dot(normal, (float3)(0.48f, 0.6f, -0.64f)), 0.0f);
    }
    image[y * width + x] = shade;
}
