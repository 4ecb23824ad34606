/*!
[config]
name: sub-groups-required-and-waiting
clc_version_min: 12
build_options: -cl-std=CL3.0

[test]
name: of 8, with a short last one
kernel_name: of_8
dimensions: 1
global_size: 60 0 0
local_size: 20 0 0
arg_in: 0 buffer int[60] repeat -1
arg_out: 0 buffer int[60] repeat 0

[test]
name: of 8, across rows
kernel_name: of_8
dimensions: 3
global_size: 10 6 2
local_size: 5 3 2
arg_in: 0 buffer int[120] repeat -1
arg_out: 0 buffer int[120] repeat 0

[test]
name: of 8, in short groups
kernel_name: of_8
dimensions: 2
global_size: 13 5 0
local_size: 8 4 0
arg_in: 0 buffer int[65] repeat -1
arg_out: 0 buffer int[65] repeat 0

[test]
name: of 64
kernel_name: of_64
dimensions: 1
global_size: 200 0 0
local_size: 200 0 0
arg_in: 0 buffer int[200] repeat -1
arg_out: 0 buffer int[200] repeat 0

[test]
name: each waits for the next
kernel_name: relay
dimensions: 1
global_size: 72 0 0
local_size: 36 0 0
arg_in: 0 buffer int[72] repeat -1
arg_out: 0 buffer int[72] repeat 0

[test]
name: two locks
kernel_name: locks
dimensions: 1
global_size: 128 0 0
local_size: 64 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 buffer int[3] 0 0 0
!*/

/* A work-item writes the number of the line that failed. */

#define CHECK(condition) failed = (condition) ? failed : __LINE__
#define SIZED(n) kernel __attribute__((intel_reqd_sub_group_size(n))) void

int check_size(int size)
{
	int failed = 0, item = get_local_linear_id();
	int items = get_local_size(0) * get_local_size(1) * get_local_size(2);
	int first = item / size * size, own = min(size, items - first);
	CHECK(get_max_sub_group_size() == size && get_sub_group_size() == own);
	CHECK(get_num_sub_groups() == (items + size - 1) / size);
	CHECK(get_sub_group_id() == item / size && get_sub_group_local_id() == item % size);
	CHECK(sub_group_reduce_add(item) == own * first + own * (own - 1) / 2);
	CHECK(sub_group_scan_exclusive_add(1) == item - first);
	CHECK(sub_group_broadcast(item, own - 1) == first + own - 1);
	return failed;
}

SIZED(8) of_8(global int *out) { out[get_global_linear_id()] = check_size(8); }
SIZED(64) of_64(global int *out) { out[get_global_linear_id()] = check_size(64); }

/* The sub-groups must finish in the reverse of the order in which they start. */
SIZED(8) relay(global int *out)
{
	local atomic_int turn;
	local int order[5];
	int failed = 0, id = get_sub_group_id(), last = get_num_sub_groups() - 1;
	if (get_local_id(0) == 0)
		atomic_init(&turn, 0);
	barrier(CLK_LOCAL_MEM_FENCE);
	if (get_sub_group_local_id() == 0) {
		while (atomic_load(&turn) != last - id)
			;
		order[id] = id == last ? 1 : order[id + 1] + 1;
		atomic_fetch_add(&turn, 1);
	}
	CHECK(sub_group_scan_exclusive_add(1) == get_sub_group_local_id());
	CHECK(work_group_scan_exclusive_add(1) == get_local_id(0));
	barrier(CLK_LOCAL_MEM_FENCE);
	CHECK(order[id] == last - id + 1);
	int other = check_size(8);
	out[get_global_id(0)] = failed ? failed : other;
}

kernel void locks(global int *out, volatile global int *p)
{
	while (atomic_xchg(p, 1))
		;
	while (atomic_xchg(p + 1, 1))
		;
	p[2]++;
	mem_fence(CLK_GLOBAL_MEM_FENCE);
	atomic_xchg(p + 1, 0);
	atomic_xchg(p, 0);
	out[get_global_id(0)] = check_size(32);
}
