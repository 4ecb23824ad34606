/* Only some work-items store their record. */
typedef struct {
    float x, y, z, u, v, w;
} particle;
kernel void masked_records(global particle *out, global const particle *in,
                           global const float *life)
{
    int i = get_global_id(0);
    if (life[i] < 0.25f)
        return;
    particle p = in[i];
    p.x += p.u;
    p.y += p.v;
    p.z += p.w;
    out[i] = p;
}
