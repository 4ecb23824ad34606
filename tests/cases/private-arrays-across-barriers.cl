/*!
[config]
name: private-arrays-across-barriers
clc_version_min: 12

[test]
name: a barrier that the compiler adds
kernel_name: five_ways
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 int 0
arg_in: 2 int 2

[test]
name: a pointer chosen before the barrier
kernel_name: chosen
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 buffer int[128] repeat 1 0 0
arg_in: 2 int 3

[test]
name: a pointer kept through many regions
kernel_name: many_regions
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 buffer int[128] repeat 1 0 0
arg_in: 2 int 3
!*/

/* Each work-item must find its own array, however it comes by the address. */

#define MEET barrier(CLK_LOCAL_MEM_FENCE)

kernel void five_ways(global int *out, int ways, int n)
{
	int id = get_local_id(0), own[8];
	for (int bit = 1; bit < 8; bit *= 2)
		if (ways & bit)
			MEET;
	if (ways & 8) {
		MEET;
		own[n] = -id;
	} else {
		for (int i = 0; i <= n; i++)
			own[i] = id;
	}
	out[id] = own[n & 7] - id;
}

kernel void chosen(global int *out, global const int *choice, int n)
{
	int id = get_local_id(0), a[8], b[8];
	int *either = choice[id] ? a : b;
	out[id] = 0;
	MEET;
	if (id < n)
		return;
	for (int i = 0; i <= n; i++)
		a[i] = b[i] = id;
	out[id] = either[n] - id;
}

#define STEP a[n] = 1, *either = 2, sum += a[n], out[id] = sum, MEET;
#define FOUR(x) x x x x

kernel void many_regions(global int *out, global const int *choice, int n)
{
	int id = get_local_id(0), a[8], b[8], sum = 0;
	int *either = choice[id] ? a + n : b + n;
	MEET;
	FOUR(FOUR(STEP))
	out[id] = sum - 16 * (choice[id] ? 2 : 1);
}
