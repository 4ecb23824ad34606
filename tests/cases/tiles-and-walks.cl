/*!
[config]
name: tiles-and-walks
clc_version_min: 12

[test]
name: a tile whose rows run together
kernel_name: tile
dimensions: 2
global_size: 42 32 0
local_size: 21 16 0
arg_out: 0 buffer int[1344] repeat 1
arg_in: 1 buffer int[1344] repeat 0 1 2 3 4 5 6
arg_in: 2 int 3

[test]
name: a tile with an odd number of rows
kernel_name: tile
dimensions: 2
global_size: 42 15 0
local_size: 21 5 0
arg_out: 0 buffer int[630] repeat 1
arg_in: 1 buffer int[1344] repeat 0 1 2 3 4 5 6
arg_in: 2 int 3

[test]
name: bytes read through a pointer that walks
kernel_name: walk
dimensions: 1
global_size: 70 0 0
local_size: 70 0 0
arg_out: 0 buffer int[70] repeat 1
arg_in: 1 buffer uchar[1000] repeat 0 1 2 3 4 5 6
arg_in: 2 int 13

[test]
name: the same, with every work-item at the same place in its word
kernel_name: walk
dimensions: 1
global_size: 70 0 0
local_size: 70 0 0
arg_out: 0 buffer int[70] repeat 1
arg_in: 1 buffer uchar[1000] repeat 0 1 2 3 4 5 6
arg_in: 2 int 12
!*/

/* The inputs hold their own index modulo 7, so each kernel can work out what it should read. */

kernel void tile(global int *out, global const int *in, int rounds)
{
	local int t[16][21];
	int x = get_local_id(0), y = get_local_id(1), height = get_local_size(1);
	int sum = 0, expected = 0;
	for (int round = 0; round < rounds; round++) {
		t[y][x] = in[(round * 16 + y) * 21 + x + round];
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int k = 0; k < height; k++) {
			sum += t[y][k] * t[k][x];
			expected += (k + round) % 7 * ((x + round) % 7);
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		sum += y;
	}
	out[get_global_id(1) * 42 + get_global_id(0)] = sum == expected + rounds * y;
}

kernel void walk(global int *out, global const uchar *in, int pitch)
{
	int i = get_global_id(0), sum = 0, expected = 0, at = i * pitch;
	for (global const uchar *p = in + at, *end = p + i % 11; p < end; p++, at++) {
		if ((at + i) % 3) {
			sum = sum * 8 + *p;
			expected = expected * 8 + at % 7;
		}
	}
	out[i] = sum == expected;
}
