/*!
[config]
name: Code that Clang 22 or the Khronos translator turns into invalid or awkward SPIR-V
dimensions: 1
global_size: 1 0 0

[test]
kernel_name: members_and_tables
arg_out: 0 buffer int[5] 4 0 5 3 16
arg_in: 1 buffer int[4] 3 2 -1 0

[test]
kernel_name: filled
arg_out: 0 buffer int[5] -1 -1 -1 0 7
arg_in: 1 buffer int[4] 3 2 -1 0

[test]
kernel_name: built_ins
arg_out: 0 buffer int[11] 1 0 1 24 -1 3 2 3 1 3 2
arg_in: 1 buffer int[4] 3 2 -1 0

[test]
kernel_name: idioms
arg_out: 0 buffer int[6] 1 1 0x03000000 3 255 9
arg_in: 1 buffer int[4] 3 2 -1 0

[test]
kernel_name: bytes_of_an_image
arg_out: 0 buffer int[2] 200 -56
arg_in: 1 image uchar4 200 0 0 0 image_type 2d image_width 1 image_height 1 \
          image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 2 image char4 -56 0 0 0 image_type 2d image_width 1 image_height 1 \
          image_channel_order RGBA image_channel_data_type SIGNED_INT8
arg_out: 3 image uchar4 200 255 0 1 image_type 2d image_width 1 image_height 1 \
           image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/

#define KERNEL(name) kernel void name(global int *out, global const int *in)

constant int low[4] = {1, 2, 3, 4}, high[2] = {15, 16};
constant int *constant rows[3] = {low, high, low + 2};

KERNEL(members_and_tables)
{
    struct {
        int first, second;
    } pair;
    pair.first = in[0];
    pair.second = 1;
    out[0] = pair.first + pair.second;
    int zeros[40] = {0};
    zeros[in[1]] = 5;
    out[1] = zeros[in[0]];
    out[2] = zeros[in[0] - 1];
    out[3] = *rows[in[1]];
    out[4] = rows[in[1] - 1][1];
}

KERNEL(filled)
{
    local int tile[16];
    tile[3] = 7;
    for (int i = 0, n = in[0]; i < n; i++)
        out[i] = -1;
    for (int i = 0, n = in[0]; i < n; i++)
        tile[i] = 0;
    out[3] = tile[in[1]];
    out[4] = tile[in[0]];
}

KERNEL(built_ins)
{
    local int tile[4];
    int4 all_four = vload4(0, in);
    out[0] = any(all_four);
    out[1] = all(all_four);
    out[2] = any(in[2]);
    out[3] = ldexp((float2)(in[1], in[0]), in[0]).y;
    out[4] = convert_int(in[2]);
    event_t copied = async_work_group_copy(tile, in, 4, 0);
    wait_group_events(1, &copied);
    vstore2(vload2(0, tile), 0, out + 5);
    out[7] = (uchar)(in[0] + (ulong)in[3] + 256);
    out[8] = get_global_size(3) + 2 * get_local_id(5);
    copied = async_work_group_copy(out + 9, tile, 2, 0);
    wait_group_events(1, &copied);
}

KERNEL(idioms)
{
    uint a = in[0], most = in[2];
    out[0] = a + most < a;
    out[1] = most > a;
    out[2] = a << 24 | (a << 8 & 0xff0000) | (a >> 8 & 0xff00) | a >> 24;
    out[3] = rotate(a, (uint)in[3]);
    out[4] = most & 0xff;
    int sum = 0;
#pragma nounroll
    for (int i = 0; i < in[0]; i++)
        for (int k = 0; k < in[0]; k++)
            sum += in[3] + 1;
    out[5] = sum;
}

kernel void bytes_of_an_image(global int *out, read_only image2d_t plain,
                              read_only image2d_t with_sign, write_only image2d_t result)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    out[0] = read_imageui(plain, nearest, (int2)0).x;
    out[1] = read_imagei(with_sign, nearest, (int2)0).x;
    write_imageui(result, (int2)0, (uint4)(200, 300, 0, 1));
}
