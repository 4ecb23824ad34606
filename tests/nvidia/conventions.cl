/* Kernels that depend on the conventions of NVIDIA's driver. conventions.py runs them. */
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

/* The last work-item records all that it knows of the launch. */
kernel void last_item(global ulong *out, uint dimensions)
{
    for (uint d = 0; d < 3; d++)
        if (get_global_id(d) + 1 != get_global_offset(d) + get_global_size(d))
            return;
    *out++ = get_work_dim();
    for (uint d = 0; d < dimensions; d++, out += 7) {
        vstore4((ulong4)(get_global_id(d), get_global_offset(d), get_global_size(d),
                         get_local_id(d)), 0, out);
        vstore3((ulong3)(get_local_size(d), get_group_id(d), get_num_groups(d)), 0, out + 4);
    }
}

typedef struct {
    char tag;
    int4 vector;
    int list[3];
} record;

constant int primes[] = {2, 3, 5, 7};

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void
arguments(global int *restrict out, local char *bytes, local int4 *vectors, constant int *table,
          char3 small, record r, double16 wide)
{
    local int fixed[4];
    size_t i = get_local_id(0), next = (i + 1) % get_local_size(0);
    bytes[i] = small.z + i;
    vectors[i] = r.vector * (int)i;
    fixed[i] = table[i] * primes[i];
    out[4 + i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[4 + next] = 1000;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = bytes[next] + vectors[next].w + fixed[next] + r.list[i % 3] + r.tag + (int)wide.sf +
             out[4 + i];
}

#ifndef NO_PRINTF
kernel void print(global int *out, constant int *numbers, float4 v)
{
    int n = numbers[0];
    out[0] = printf("%d|%5.2f|%s|%#lx|%c|%hhd|%%|%-4u|\n", n, v.x, n > 0 ? "yes" : "no",
                    (long)n << 36, 'A' + n, 255 + n, n);
    printf("%.1v4hlf %v2hhd %v3hx %v2ld %v2lg end\n", v, (char2)(-1, n), (ushort3)(65535, 1, n),
           (long2)(-n, 1L << 40), (double2)(0.5, n));
    printf("%v16hld %v16hld %v2hld\n", (int16)1, (int16)2, (int2)n);
    printf("plain\n");
}
#endif

kernel void natives(global float *out, float x)
{
    vstore8((float8)(native_sin(x), native_cos(x), native_tan(x), native_exp(x), native_exp2(x),
                     native_exp10(x), native_log(x), native_log2(x)), 0, out);
    vstore4((float4)(native_log10(x), native_powr(x, 3), native_sqrt(x), native_rsqrt(x)), 2, out);
    vstore2((float2)(native_recip(x), native_divide(3, x)), 6, out);
}

#define WHOLE (CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST)
#define SHARE (CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST)
constant sampler_t edge = WHOLE | CLK_ADDRESS_CLAMP_TO_EDGE;

static float red(read_only image2d_t image, sampler_t sampler, float x)
{
    return read_imagef(image, sampler, (float2)(x, 0)).x;
}

kernel void samplers(global float *out, read_only image2d_t image, sampler_t given)
{
    const sampler_t border = WHOLE | CLK_ADDRESS_CLAMP, repeat = SHARE | CLK_ADDRESS_REPEAT;
    const sampler_t mirror = SHARE | CLK_ADDRESS_MIRRORED_REPEAT;
    const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
    out[0] = red(image, edge, 9);
    out[1] = red(image, border, 9);
    out[2] = red(image, repeat, 1.3f);
    out[3] = red(image, mirror, 1.3f);
    out[4] = red(image, linear, 1);
    out[5] = red(image, given, 1.6f);
    out[6] = read_imagef(image, edge, (int2)(-3, 0)).x;
}

/* Each adds 1 to every channel, and records what the images say of themselves. */
#define INCREMENT(type, read, write, position, extra)                                              \
    kernel void type##_##write(global int *out, read_only type##_t from, write_only type##_t to)   \
    {                                                                                              \
        write(to, position, read + 1);                                                             \
        vstore4((int4)(get_image_width(from), get_image_channel_order(from),                       \
                       get_image_channel_data_type(from), extra(from)), 0, out);                   \
        vstore4((int4)(get_image_width(to), get_image_channel_order(to),                           \
                       get_image_channel_data_type(to), extra(to)), 1, out);                       \
    }
#define IMAGE(type, position, extra)                                                               \
    INCREMENT(type, read_imagef(from, edge, FLOATS_##type(position) + 0.25f), write_imagef,        \
              position, extra)                                                                     \
    INCREMENT(type, read_imagei(from, edge, position), write_imagei, position, extra)              \
    INCREMENT(type, read_imageui(from, position), write_imageui, position, extra)
#define FLOATS_image1d convert_float
#define FLOATS_image1d_array convert_float2
#define FLOATS_image2d convert_float2
#define FLOATS_image2d_array convert_float4
#define FLOATS_image3d convert_float4
#define HEIGHT(image) get_image_dim(image).y
#define DEPTH(image) get_image_dim(image).z

static int4 here(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }

IMAGE(image1d, here().x, get_image_width)
IMAGE(image1d_array, here().xy, get_image_array_size)
IMAGE(image2d, here().xy, HEIGHT)
IMAGE(image2d_array, here(), get_image_array_size)
IMAGE(image3d, here(), DEPTH)
INCREMENT(image1d_buffer, read_imagef(from, here().x), write_imagef, here().x, get_image_width)
INCREMENT(image1d_buffer, read_imagei(from, here().x), write_imagei, here().x, get_image_width)
INCREMENT(image1d_buffer, read_imageui(from, here().x), write_imageui, here().x, get_image_width)

kernel void paint(write_only image2d_t to)
{
    write_imagef(to, (int2)0, (float4)(10, 20, 30, 40) / 255);
}
