/*!
[config]
name: one-address-differs-across-barrier
clc_version_min: 12

[test]
name: a guarded read
kernel_name: guarded
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[1] -1
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer int[128] repeat 7

[test]
name: a read after its own write
kernel_name: own_write
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[1] -1
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer int[128] repeat 7

[test]
name: reads under a lock
kernel_name: locked
dimensions: 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] repeat -1
arg_out: 0 buffer int[128] repeat 0
arg_in: 1 buffer int[2] 0 0
!*/

/* Every work-item seems to load from one address, but no one copy of the value would serve them all
 * after the barrier. None of these has a race. */

kernel void guarded(global int *out, global const int *in)
{
	local int carry, tile[128];
	int id = get_local_id(0);
	if (id == 0)
		carry = 100;
	barrier(CLK_LOCAL_MEM_FENCE);
	int before = id == 0 ? carry : 0;
	tile[id] = in[id];
	if (id == 0)
		carry = in[0];
	barrier(CLK_LOCAL_MEM_FENCE);
	if (tile[id] + before > 7 && id < 1)
		out[id] = tile[id] + before - 107;
}

kernel void own_write(global int *out, global const int *in)
{
	local int slot, tile[128];
	int id = get_local_id(0);
	if (id == 70)
		slot = in[0];
	tile[id] = in[id];
	int mine = id == 70 ? slot : 0;
	if (id == 70)
		slot = 50;
	barrier(CLK_LOCAL_MEM_FENCE);
	if (tile[id] + mine > 7 && id > 69 && id < 71)
		out[0] = tile[id] + mine - 14;
}

kernel void locked(global int *out, global int *state)
{
	local int taken[128];
	int id = get_local_id(0);
	taken[id] = 0;
	barrier(CLK_LOCAL_MEM_FENCE);
	while (atomic_xchg(state, 1))
		;
	int turn = state[1];
	state[1] = turn + 1;
	mem_fence(CLK_GLOBAL_MEM_FENCE);
	atomic_xchg(state, 0);
	barrier(CLK_LOCAL_MEM_FENCE);
	atomic_inc(&taken[turn]);
	barrier(CLK_LOCAL_MEM_FENCE);
	out[id] = taken[id] - 1;
}
