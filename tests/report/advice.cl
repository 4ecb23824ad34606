/* A line that ends in `// KIND: WORDS` must get that advice, and no other line may get any.
 * Estimates of cycles are tested apart. */
#define X get_global_id(0)
#define Y get_global_id(1)

kernel void clean(global const float *a, global const float4 *b, global float *c, int n)
{
    int i = X;
    if (i < n)
        c[i] = a[clamp(i - 1, 0, n)] + a[2 * i] + b[i].x + i / n + a[0] * 0.1f;
}

kernel void rare_paths(global float *a, global ulong *b)
{
    a[X] = fmod(sin(a[X]), a[X + 1]) + log(a[X]);
    b[X] /= 1000;
}

kernel void image(read_only image2d_t from, write_only image2d_t to, sampler_t sampler)
{
    write_imagef(to, (int2)(X, Y), read_imagef(from, sampler, (int2)(X, Y)));
}

kernel void reduce(global const int *a, global int *sum, local int *part, int n)
{
    int l = get_local_id(0), own = 0;
    for (int i = X; i < n; i += get_global_size(0))
        own += a[i];
    part[l] = own;
    for (int s = get_local_size(0) / 2; s; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s)
            part[l] += part[l + s];
    }
    if (l == 0)
        atomic_add(sum, part[0]);
}

float look_up(global const float *a, global const int *index)
{
    return a[index[X]] + a[index[X] + 7]; // gather: its index is loaded from memory
}

kernel void indirect(global const float *a, global const int *index, global float *c)
{
    c[index[X + 1]] = look_up(a, index) + look_up(a, index + 2); // scatter: loaded from memory
}

struct record {
    float x, rest[15];
};

kernel void spread(global const struct record *r, global const float *a, global float *c, int h)
{
    int x = X, y = Y + get_group_id(1); /* which keeps the vectors along x */
    float v = r[x].x;       // gather: a stride of 64 bytes
    v += a[x * h + y];      // gather: swap the ids
    v += a[x * 1024 + y];   // gather: swap the ids
    v += a[(int)(x * 1.5f)]; // gather: floating point
    v += vload2(x * h, a).y; // gather: only at run time
    c[x * h] = v;           // scatter: only at run time
}

kernel void table(global int *a, int n)
{
    int own[64];
    for (int k = 0; k < n; k++)
        own[k] = k;
    a[X] = own[a[X]]; // gather: a private array
}

kernel void escape(global int *a, float c)
{
    int n = 0;
    for (float z = a[X]; z < 4; z = z * z + c) // divergent-loop: the same number of iterations
        n++;
    a[X] = n;
}

kernel void search(global const int *a, global int *c, int n)
{
    int k = 0;
    for (; k < n; k++) // divergent-loop: different times
        if (a[k] == c[X])
            break;
    c[X] = k;
}

kernel void lanes(global const int *a, global int *bins, global long *b, volatile global int *v)
{
    atomic_inc(&bins[a[X]]); // lane-by-lane: atomic_inc runs
    b[X] /= a[0];            // lane-by-lane: 64-bit division
    v[X] = 1;                // lane-by-lane: volatile
    printf("%d\n", a[X]);    // lane-by-lane: printf
}

kernel void constants(global float *a, global double *d)
{
    a[X] = a[X] * 0.25 + 1; // double-constant: 0.25
    if (a[X + 1] < 0.1)     // double-constant: f suffix
        a[X] += sqrt(2.0 * a[X]); // double-constant: constant 2 is
    a[X] = 1 / (1 + 0.1 * a[X]); // double-constant: constant 0.1 is
    d[X] = a[X] * 0.1;
    a[X] = d[X] * 0.1 + a[X];
    a[X + 1] = 0.1;
}

kernel void held(global float *a, local float *tile)
{
    float root = sqrt(a[X]), twice = 2 * a[X];
    tile[get_local_id(0)] = root;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: holds 8 bytes
    a[X] = root + twice * tile[0];
}

#define EACH _Pragma("unroll") for (int k = 0; k < 24; k++)

kernel void crowded(global float *a, int n)
{
    float r[24];
    EACH r[k] = a[X + k * 64];
    for (int j = 0; j < n; j++) // spill: 'crowded' spills
        EACH r[k] = r[k] * r[(k + 7) % 24] + 1;
    EACH a[X + k * 64] = r[k];
}

kernel void lock(volatile global int *taken)
{
    while (atomic_xchg(taken, 1)) // not-vectorized: in place of waiting
        ;
}
