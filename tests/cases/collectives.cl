/*!
[config]
name: collectives
clc_version_min: 12
build_options: -cl-std=CL3.0
kernel_name: test

[test]
name: one dimension, with a short last group
dimensions: 1
global_size: 100 0 0
local_size: 70 0 0
arg_out: 0 buffer int[100] repeat 0

[test]
name: three dimensions, with short groups along each
dimensions: 3
global_size: 23 5 4
local_size: 19 3 3
global_offset: 2 3 4
arg_out: 0 buffer int[460] repeat 0

[test]
name: a required size, with short groups
kernel_name: required
dimensions: 2
global_size: 40 3 0
local_size: 32 2 0
arg_out: 0 buffer int[120] repeat 0
!*/

/* Each work-item checks the collective functions against loops of its own, and writes the number
 * of the line that failed. */

#define CHECK(condition) failed = (condition) ? failed : __LINE__

int value(uint item, int round)
{
	return (int)(item * 37 + round * 11 + get_group_id(0)) % 23 - 9;
}

int check_sizes(void)
{
	int failed = 0;
	for (uint d = 0; d < 3; d++) {
		size_t full = get_enqueued_local_size(d), start = get_group_id(d) * full;
		CHECK(get_num_groups(d) == (get_global_size(d) + full - 1) / full);
		CHECK(get_local_size(d) == min(full, get_global_size(d) - start));
		CHECK(get_global_id(d) == get_global_offset(d) + start + get_local_id(d));
	}
	return failed;
}

int check(void)
{
	int failed = check_sizes();
	uint own = get_local_linear_id(), count = get_local_size(0) * get_local_size(1) * get_local_size(2);
	CHECK(work_group_reduce_add(1) == count);
	CHECK(work_group_scan_exclusive_add(1) == own);
	for (int round = 0; round < get_work_dim() + 1; round++) {
		int x = value(own, round), sum = 0, before = 0, least = INT_MAX;
		uint most = 0;
		for (uint i = 0; i < count; i++) {
			sum += value(i, round);
			before += i < own ? value(i, round) : 0;
			least = i < own ? min(least, value(i, round)) : least;
			most = max(most, (uint)value(i, round));
		}
		CHECK(work_group_reduce_add((float)x) == sum);
		CHECK(work_group_reduce_max((uint)x) == most);
		CHECK(work_group_scan_inclusive_add((long)x) == before + x);
		CHECK(work_group_scan_exclusive_add((double)x) == before);
		CHECK(work_group_scan_exclusive_min(x) == least);
		CHECK(work_group_scan_inclusive_min((float)x) == min(least, x));
		CHECK(work_group_broadcast(x, 0, 0, 0) == value(0, round));
		CHECK(work_group_broadcast(x, 1, 0, 0) == value(1, round));
		CHECK(work_group_any(own == round ? 4 : 0));
		CHECK(!work_group_all(own != round));
		CHECK(work_group_all(own + 1));
	}
	return failed;
}

kernel void test(global int *out)
{
	out[get_global_linear_id()] = check();
}

__attribute__((reqd_work_group_size(32, 2, 1))) kernel void required(global int *out)
{
	out[get_global_linear_id()] = check();
}
