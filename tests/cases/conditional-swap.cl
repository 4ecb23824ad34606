/*!
[config]
name: conditional-swap
clc_version_min: 12

[test]
name: across work-items
kernel_name: across
dimensions: 1
global_size: 70 0 0
local_size: 35 0 0
arg_in: 0 buffer int[70] \
    -5 9 -7 -1 -6 6 5 6 3 -3 -6 6 -9 3 4 -9 5 -1 -2 9 -6 1 -9 -9 -9 8 -9 3 -3 4 -9 7 -2 5 6 8 \
    -2 2 -2 -2 5 0 -9 4 8 -6 -4 0 -6 1 7 4 7 -3 0 0 9 6 7 3 9 -8 6 -2 3 4 -4 2 8 2
arg_in: 1 buffer int[70] \
    21 66 94 75 23 30 76 60 57 72 13 70 15 49 88 85 84 60 92 31 31 74 39 11 35 79 80 39 61 75 \
    54 83 55 68 44 94 80 87 10 59 75 26 76 81 36 64 17 71 56 82 80 35 74 62 72 55 63 54 10 78 \
    79 89 88 52 68 86 13 39 91 32
arg_out: 0 buffer int[70] \
    -5 66 -7 -1 -6 30 76 60 57 -3 -6 70 -9 49 88 -9 84 -1 -2 31 -6 74 -9 -9 -9 79 -9 39 -3 75 \
    -9 83 -2 68 44 94 -2 87 -2 -2 75 0 -9 81 36 -6 -4 0 -6 82 80 35 74 -3 0 0 63 54 10 78 79 \
    -8 88 -2 68 86 -4 39 91 32
arg_out: 1 buffer int[70] \
    21 9 94 75 23 6 5 6 3 72 13 6 15 3 4 85 5 60 92 9 31 1 39 11 35 8 80 3 61 4 54 7 55 5 6 8 \
    80 2 10 59 5 26 76 4 8 64 17 71 56 1 7 4 7 62 72 55 9 6 7 3 9 89 6 52 3 4 13 2 8 2

[test]
name: along a row
kernel_name: along
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[70] \
    -5 9 -7 -1 -6 6 5 6 3 -3 -6 6 -9 3 4 -9 5 -1 -2 9 -6 1 -9 -9 -9 8 -9 3 -3 4 -9 7 -2 5 6 8 \
    -2 2 -2 -2 5 0 -9 4 8 -6 -4 0 -6 1 7 4 7 -3 0 0 9 6 7 3 9 -8 6 -2 3 4 -4 2 8 2
arg_in: 1 buffer int[70] \
    21 66 94 75 23 30 76 60 57 72 13 70 15 49 88 85 84 60 92 31 31 74 39 11 35 79 80 39 61 75 \
    54 83 55 68 44 94 80 87 10 59 75 26 76 81 36 64 17 71 56 82 80 35 74 62 72 55 63 54 10 78 \
    79 89 88 52 68 86 13 39 91 32
arg_in: 2 int 70
arg_out: 0 buffer int[70] \
    -5 66 -7 -1 -6 30 76 60 57 -3 -6 70 -9 49 88 -9 84 -1 -2 31 -6 74 -9 -9 -9 79 -9 39 -3 75 \
    -9 83 -2 68 44 94 -2 87 -2 -2 75 0 -9 81 36 -6 -4 0 -6 82 80 35 74 -3 0 0 63 54 10 78 79 \
    -8 88 -2 68 86 -4 39 91 32
arg_out: 1 buffer int[70] \
    21 9 94 75 23 6 5 6 3 72 13 6 15 3 4 85 5 60 92 9 31 1 39 11 35 8 80 3 61 4 54 7 55 5 6 8 \
    80 2 10 59 5 26 76 4 8 64 17 71 56 1 7 4 7 62 72 55 9 6 7 3 9 89 6 52 3 4 13 2 8 2
!*/

/* The load must stay before the store, though its value is first used after it. */
void swap_if_positive(global int *held, global int *shelf, int i)
{
    int value = held[i];
    if (value > 0) {
        int old = shelf[i];
        shelf[i] = value;
        value = old;
    }
    held[i] = value;
}

kernel void across(global int *held, global int *shelf)
{
    swap_if_positive(held, shelf, get_global_id(0));
}

kernel void along(global int *held, global int *shelf, int n)
{
    for (int k = 0; k < n; k++)
        swap_if_positive(held, shelf, get_global_id(0) * n + k);
}
