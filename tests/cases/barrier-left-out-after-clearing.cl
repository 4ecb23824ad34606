/*!
[config]
name: barrier-left-out-after-clearing
clc_version_min: 12

[test]
name: all clear the whole tile
kernel_name: whole
dimensions: 1
global_size: 256 0 0
local_size: 128 0 0
arg_in: 0 buffer int[256] repeat -1
arg_out: 0 buffer int[256] repeat 0
arg_in: 1 int 4

[test]
name: all clear a counter
kernel_name: counter
dimensions: 1
global_size: 256 0 0
local_size: 128 0 0
arg_in: 0 buffer int[256] repeat -1
arg_out: 0 buffer int[256] repeat 0

[test]
name: each clears its own
kernel_name: own
dimensions: 1
global_size: 256 0 0
local_size: 128 0 0
arg_in: 0 buffer int[256] repeat -1
arg_out: 0 buffer int[256] repeat 0
arg_in: 1 int 4

[test]
name: under a test of local memory
kernel_name: chosen
dimensions: 1
global_size: 256 0 0
local_size: 128 0 0
arg_in: 0 buffer int[256] repeat -1
arg_out: 0 buffer int[256] repeat 0
arg_in: 1 int 4

[test]
name: in a loop that the group leaves together, after atomics
kernel_name: until_full
dimensions: 1
global_size: 256 0 0
local_size: 128 0 0
arg_in: 0 buffer int[256] repeat -1
arg_out: 0 buffer int[256] repeat 0
arg_in: 1 int 4
!*/

/* These have races, but published programs do the same, and get what their authors meant. */

kernel void whole(global int *out, int rounds)
{
	local int tile[128];
	int id = get_local_id(0), sum = 0;
	for (int i = 0; i < 128; i++)
		tile[i] = 0;
	for (int i = 0; i < rounds; i++) {
		tile[id] = 8;
		barrier(CLK_LOCAL_MEM_FENCE);
		sum += tile[127 - id];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	out[get_global_id(0)] = sum - 8 * rounds;
}

kernel void counter(global int *out)
{
	local int odd;
	odd = 0;
	if (get_local_id(0) & 1)
		atomic_inc(&odd);
	barrier(CLK_LOCAL_MEM_FENCE);
	out[get_global_id(0)] = odd - 64;
}

kernel void own(global int *out, int rounds)
{
	local int bins[128];
	int id = get_local_id(0);
	bins[id] = 0;
	for (int i = 0; i < rounds; i++) {
		atomic_inc(&bins[127 - id]);
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	out[get_global_id(0)] = bins[id] - rounds;
}

kernel void chosen(global int *out, int n)
{
	local int tile[128], choices[128];
	int id = get_local_id(0), sum = 0;
	choices[id] = id;
	barrier(CLK_LOCAL_MEM_FENCE);
	if (choices[n] % 3 == 1) {
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int i = 0; i < 128; i++)
			tile[i] = 0;
		tile[id] = 8;
		barrier(CLK_LOCAL_MEM_FENCE);
		sum = tile[127 - id];
	} else if (id == 0) {
		choices[n + 1] = 0;
	}
	out[get_global_id(0)] = sum - 8;
}

kernel void until_full(global int *out, int n)
{
	local int tile[128];
	int id = get_local_id(0), sum = 0;
	for (int round = 0;; round++) {
		if (round < n) {
			barrier(CLK_LOCAL_MEM_FENCE);
			for (int i = 0; i < 128; i++)
				tile[i] = 0;
			sum += atomic_add(&tile[id], round);
			barrier(CLK_LOCAL_MEM_FENCE);
		}
		if (tile[n] == n - 1 || round > 2 * n)
			break;
	}
	out[get_global_id(0)] = sum + tile[127 - id] - (n - 1);
}
