/*!
[config]
name: tall-groups
clc_version_min: 12
kernel_name: test
dimensions: 2
global_size: 4 74 0
global_offset: 3 5 0

[test]
name: one work-item wide
local_size: 1 37 0
arg_out: 0 buffer int[296] repeat 1

[test]
name: two wide
local_size: 2 74 0
arg_out: 0 buffer int[296] repeat 1

[test]
name: too short for a vector either way
local_size: 1 2 0
arg_out: 0 buffer int[296] repeat 1

[test]
name: wide enough for rows
local_size: 4 37 0
arg_out: 0 buffer int[296] repeat 1
!*/

/* A kernel that reads only its local id along y is also vectorised along y. */
kernel void test(global int *out)
{
	local int rows[74];
	int x = get_global_id(0), y = get_global_id(1), own = get_local_id(1), n = get_local_size(1);
	int kept[3] = {x, y, x * y};
	rows[own] = y;
	barrier(CLK_LOCAL_MEM_FENCE);
	int mirrored = get_global_offset(1) + get_group_id(1) * n + n - 1 - own;
	out[(y - 5) * get_global_size(0) + x - 3] =
		rows[n - 1 - own] == mirrored && kept[own % 3] == (own % 3 ? y : 1) * (own % 3 == 1 ? 1 : x);
}
