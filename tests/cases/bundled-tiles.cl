/*!
[config]
name: bundled-tiles
clc_version_min: 12
dimensions: 2
global_size: 112 256 0
local_size: 16 8 0

[test]
name: rows of groups that are one short of whole bundles
kernel_name: unguarded
arg_out: 0 buffer int[28672] repeat 11
arg_in: 0 buffer int[28672] repeat 10
arg_in: 1 int 3

[test]
name: the same, where running a group twice would count twice
kernel_name: guarded
arg_out: 0 buffer int[28672] repeat 11
arg_in: 0 buffer int[28672] repeat 10
arg_in: 1 int 3
!*/

/* Adds 1 to the work-item's element if it read what the others in its group wrote. */
#define COUNT(guard)                                                                               \
    {                                                                                              \
        local int common[8][16], own[8][16];                                                       \
        int lx = get_local_id(0), ly = get_local_id(1);                                            \
        int x = get_global_id(0), y = get_global_id(1), sum = 0, expected = 0;                     \
        for (int t = 0; t < rounds; t++) {                                                         \
            common[ly][lx] = y + lx + t;                                                           \
            own[ly][lx] = x * ly - t;                                                              \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            for (int k = 0; k < 8; k++) {                                                          \
                sum += common[ly][k] * own[k][lx];                                                 \
                expected += (y + k + t) * (x * k - t);                                             \
            }                                                                                      \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
        if (guard)                                                                                 \
            out[y * get_global_size(0) + x] += sum == expected;                                    \
    }

kernel void unguarded(global int *out, int rounds) COUNT(true)
kernel void guarded(global int *out, int rounds) COUNT(x < 100 * rounds)
