/*!
[config]
name: Variables that ask for more alignment than the runtime's memory has
dimensions: 1
global_size: 40 0 0
local_size: 20 0 0

[test]
name: local and private
kernel_name: aligned
arg_out: 0 buffer int[40] repeat 12
arg_in: 1 int 1
!*/

kernel void aligned(global int *out, int n)
{
    local int before[3], tile[40] __attribute__((aligned(16384)));
    int odd[3] = {1, 2, 3}, kept[8] __attribute__((aligned(8192))),
        brief[8] __attribute__((aligned(16384)));
    int me = get_local_id(0);
    for (int i = 0; i < 8; i++)
        kept[i] = brief[i] = i * n;
    volatile size_t addresses[] = {(size_t)tile, (size_t)kept, (size_t)brief};
    int early = brief[n + 1];
    tile[20 + me] = 3;
    if (me < 3)
        before[me] = 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    int stray = addresses[0] % 16384 + addresses[1] % 8192 + addresses[2] % 16384;
    out[get_global_id(0)] = stray + early + kept[n] + odd[n] + tile[39 - me] + before[n];
}
