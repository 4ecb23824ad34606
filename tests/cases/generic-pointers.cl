/*!
[config]
name: generic-pointers
clc_version_min: 12
build_options: -cl-std=CL2.0

[test]
name: the space is chosen at run time
kernel_name: test
dimensions: 1
global_size: 42 0 0
local_size: 21 0 0
arg_out: 0 buffer int[42] repeat 115 226 337
!*/

global int counters[42];
global int *global last = &counters[41];

int describe(int *p)
{
	int by_cast = to_global(p) ? 1 : to_local(p) ? 2 : to_private(p) ? 3 : 0;
	int by_fence = get_fence(p) == CLK_LOCAL_MEM_FENCE ? 2 : to_private(p) == p ? 3 : 1;
	return 100 * by_cast + 10 * by_fence + *p;
}

kernel void test(global int *out)
{
	local int shared[21];
	int own[2] = {7, 7}, i = get_global_id(0);
	int *choices[] = {last - i, &shared[get_local_id(0)], &own[i & 1]};
	*choices[0] += 5;
	*choices[1] = 6;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = describe(choices[i % 3]);
}
