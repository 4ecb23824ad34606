/*!
[config]
name: scan-between-like-branches
clc_version_min: 12
build_options: -cl-std=CL3.0

[test]
name: a work-group's
kernel_name: test
dimensions: 1
global_size: 128 0 0
local_size: 64 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 buffer int[128] repeat 0
!*/

/* The optimiser would copy the scan into both sides of the repeated test, which puts the work-items
 * of a vector out of order. */

kernel void test(global int *out, global int *other)
{
	size_t g = get_global_id(0);
	size_t id = get_local_linear_id();
	out[g] = work_group_scan_exclusive_add(1) - id;
	if (id != 0)
		other[g] = 1;
}
