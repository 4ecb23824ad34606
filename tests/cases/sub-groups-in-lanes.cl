/*!
[config]
name: sub-groups as the lanes of a pass
clc_version_min: 12
build_options: -cl-std=CL3.0
kernel_name: any_size

[test]
name: a last sub-group that fills one vector and part of the next
dimensions: 1
global_size: 106 0 0
local_size: 53 0 0
arg_out: 0 buffer int[106] repeat 0

[test]
name: rows of half the largest size
dimensions: 2
global_size: 32 3 0
local_size: 16 3 0
arg_out: 0 buffer int[96] repeat 0

[test]
name: rows of 24
dimensions: 2
global_size: 24 4 0
local_size: 24 2 0
arg_out: 0 buffer int[96] repeat 0

[test]
name: a required size, and a short last sub-group
kernel_name: sixteen
dimensions: 1
global_size: 82 0 0
local_size: 41 0 0
arg_out: 0 buffer int[82] repeat 0

[test]
name: a required size that spans rows
kernel_name: sixteen
dimensions: 2
global_size: 12 5 0
local_size: 6 5 0
arg_out: 0 buffer int[60] repeat 0
!*/

/* A work-item writes the number of the line that failed. */

#define CHECK(condition) failed = (condition) ? failed : __LINE__

void check(global int *out)
{
	int failed = 0, own = get_sub_group_local_id(), size = get_sub_group_size();
	int item = get_local_linear_id(), first = get_sub_group_id() * get_max_sub_group_size();
	CHECK(item == first + own);
	CHECK(sub_group_shuffle(item, size - 1 - own) == first + size - 1 - own);
	CHECK(sub_group_shuffle((long)item << 33, own * 5 % size) == (long)(first + own * 5 % size) << 33);
	CHECK(sub_group_ballot_bit_count((uint4)(~0u)) == get_max_sub_group_size());
	CHECK(sub_group_ballot_find_msb((uint4)(~0u)) == get_max_sub_group_size() - 1);
	out[get_global_linear_id()] = failed;
	/* This leaves a hole in the middle of the first sub-group. */
	if (item == 2)
		return;
	uint all = (size == 32 ? ~0u : (1u << size) - 1) & (first ? ~0u : ~4u);
	CHECK(sub_group_ballot(1).x == all);
	CHECK(sub_group_non_uniform_reduce_add(1) == popcount(all));
	for (int trip = 0; trip < own % 4; trip++) {
		uint still = 0;
		for (int other = 0; other < size; other++)
			still |= (uint)(trip < other % 4) << other;
		CHECK(sub_group_ballot(own & 1).x == (all & still & 0xaaaaaaaa));
		CHECK(sub_group_broadcast_first(own) == ctz(all & still));
	}
	out[get_global_linear_id()] = failed;
}

kernel void any_size(global int *out)
{
	check(out);
}

__attribute__((intel_reqd_sub_group_size(16))) kernel void sixteen(global int *out)
{
	check(out);
}
