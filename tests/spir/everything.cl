/* Uses each kind of type, constant and instruction that SPIR 1.2 has. It is never run. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

typedef struct {
    int count;
    float4 scale;
} settings;
typedef struct __attribute__((packed)) {
    char tag;
    long value;
} record;

constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant float weights[4] = {1, -2.5f, INFINITY, 1e-40f};
constant record records[2] = {{'a', LONG_MIN}, {-1, 7}};
constant float *constant second_weight = &weights[1];

float4 fetch(read_only image2d_t image, sampler_t sampler, float2 at)
{
    return read_imagef(image, sampler, at);
}

settings doubled(settings s)
{
    s.scale *= 2;
    return s;
}

__attribute__((vec_type_hint(uint4), reqd_work_group_size(1, 2, 3))) kernel void
images(read_only image2d_t in, write_only image2d_t out, read_only image2d_array_t layers,
       sampler_t sampler, int linear)
{
    const sampler_t nearest = CLK_FILTER_NEAREST;
    float4 colour = fetch(in, sampler, 0) + fetch(in, repeat, 1);
    colour += read_imagef(layers, nearest, (int4)linear);
    write_imagef(out, (int2)(get_image_width(in), get_image_width(out)), -colour);
}

kernel void memory(global float4 *data, settings s, volatile global int *counter,
                   const global half *halves, global long *total, local double *scratch)
{
    local float4 tile[16];
    event_t events[2];
    events[0] = async_work_group_copy(tile, data, 8, 0);
    events[1] = async_work_group_copy(tile + 8, data, 8, 0);
    wait_group_events(2, events);

    int few[8] = {0}, many[1024] = {0};
    float4 whole;
    for (global float4 *p = data; p < data + s.count; p++) {
        switch (*counter) {
        case -3:
        case 5:
            p = s.count & 1 ? p + 1 : data + few[s.count & 7];
            break;
        case 70000:
            *p = fract(tile[2], &whole) * doubled(s).scale + vload_half4(0, halves);
            break;
        default:
            p->s1 = (*p)[s.count] + vload4(0, weights).x + *second_weight;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(counter, many[*counter] / 3);
    atom_add(total, records[s.count].value);
    printf("%f %s\n", *scratch, "\"done\"");
}
