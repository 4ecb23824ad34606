kernel void scale(global const float *in, global float *out, float by)
{
    out[get_global_id(0)] = in[get_global_id(0)] * by;
}

kernel void scale_badly(global const float *in, global float *out, float by)
{
    size_t i = get_global_id(0);
    out[i] = as_float(as_int(in[i] * by) + (i == 5 ? 2 : 0));
}

kernel void add_one(global int *data)
{
    data[get_global_id(0)] += 1;
}

typedef struct {
    int a, b;
} pair;

kernel void values(global long *out, char c, ulong u, int3 v, pair p, global int *nothing)
{
    long all[] = {c, u, v.x, v.y, v.z, p.a, p.b, nothing == 0};
    for (int i = 0; i < 8; i++)
        out[i] = all[i];
}

kernel void widen(global const half *in, global float3 *out)
{
    out[get_global_id(0)] = vload_half3(get_global_id(0), in);
}

kernel void mirror(global int *data, local int *copy)
{
    copy[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = copy[get_local_size(0) - 1 - get_local_id(0)];
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed(global int *out)
{
    out[get_global_id(0)] = get_local_size(0);
}

kernel void crash_at(global int *out, int size, global int *nothing)
{
    (get_local_size(0) == size ? nothing : out)[get_global_id(0)] = 1;
}

kernel void spin(volatile global int *flag)
{
    while (!*flag)
        ;
}
