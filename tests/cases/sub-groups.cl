/*!
[config]
name: sub-groups
clc_version_min: 12
build_options: -cl-std=CL3.0
kernel_name: test

[test]
name: one dimension, with a short last sub-group and group
dimensions: 1
global_size: 150 0 0
local_size: 100 0 0
arg_out: 0 buffer int[150] repeat 0

[test]
name: rows that are cut
dimensions: 2
global_size: 48 6 0
local_size: 48 2 0
arg_out: 0 buffer int[288] repeat 0

[test]
name: rows that are whole
dimensions: 3
global_size: 14 3 4
local_size: 7 3 2
arg_out: 0 buffer int[168] repeat 0

[test]
name: a kernel with no barrier
kernel_name: asks
dimensions: 1
global_size: 64 0 0
local_size: 64 0 0
arg_out: 0 buffer int[64] repeat 3202
!*/

/* Sub-groups take different ways between the work-group's barriers. A work-item writes the number
 * of the line that failed. */

#define CHECK(condition) failed = (condition) ? failed : __LINE__

kernel void test(global int *out)
{
	local int sizes[8], mail[100];
	int failed = 0, id = get_sub_group_id(), own = get_sub_group_local_id();
	int size = get_sub_group_size(), item = get_local_linear_id();
	CHECK(item == id * get_max_sub_group_size() + own);
	for (int round = 0; round < get_work_dim() + 1; round++) {
		int total = 0;
		for (int i = 0; i <= id; i++)
			total += sub_group_reduce_add(own + i + round);
		CHECK(total == (id + 1) * (size * (size - 1) / 2 + size * round) + size * id * (id + 1) / 2);
		if (id % 2) {
			mail[item] = own + round;
			sub_group_barrier(CLK_LOCAL_MEM_FENCE);
			CHECK(mail[item - own + (own + 1) % size] == (own + 1) % size + round);
		} else {
			CHECK(sub_group_scan_inclusive_add(2.0f) == 2 * own + 2);
			CHECK(sub_group_any(own == size - 1) && !sub_group_all(own));
		}
		int first = sub_group_broadcast(item, 0);
		if (own == 0)
			sizes[id] = size;
		barrier(CLK_LOCAL_MEM_FENCE);
		int all = 0;
		for (int i = 0; i < get_num_sub_groups(); i++)
			all += sizes[i];
		CHECK(all == work_group_reduce_add(1));
		CHECK(first == item - own && work_group_scan_exclusive_add(1) == item);
	}
	out[get_global_linear_id()] = failed;
}

kernel void asks(global int *out)
{
	out[get_global_id(0)] = 100 * get_max_sub_group_size() + get_enqueued_num_sub_groups();
}
