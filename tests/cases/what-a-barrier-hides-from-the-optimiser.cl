/*!
[config]
name: what-a-barrier-hides-from-the-optimiser
clc_version_min: 12

[test]
name: a restricted pointer's copy
kernel_name: walk
dimensions: 1
global_size: 64 0 0
local_size: 64 0 0
arg_in: 0 buffer int[64] repeat -1
arg_out: 0 buffer int[64] repeat 0
arg_in: 1 buffer int[256] repeat 0
arg_in: 2 int 1

[test]
name: memory used for two types
kernel_name: two_types
dimensions: 1
global_size: 64 0 0
local_size: 64 0 0
arg_in: 0 buffer int[64] repeat -1
arg_out: 0 buffer int[64] repeat 0
arg_in: 1 int 5
!*/

/* `p` is kept across the barrier, and points into `data` though it no longer seems to. */
kernel void walk(global int *out, global int *restrict data, int rounds)
{
	int id = get_local_id(0), sum = 0;
	global int *p = data + id;
	for (int i = 0; i < rounds; i++, p += 64) {
		barrier(CLK_GLOBAL_MEM_FENCE);
		data[id] = 1;
		*p = 2;
		sum += data[id];
	}
	out[id] = sum - 2;
}

kernel void two_types(global int *out, int rounds)
{
	local float words[64];
	int id = get_local_id(0);
	float sum = 0;
	for (int i = 0; i < rounds; i++) {
		((local int *)words)[id] = as_int((float)i);
		barrier(CLK_LOCAL_MEM_FENCE);
		sum += words[3];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	out[id] = sum != rounds * (rounds - 1) / 2;
}
