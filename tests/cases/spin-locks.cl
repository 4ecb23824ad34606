/*!
[config]
name: spin-locks
clc_version_min: 12

[test]
name: bit
kernel_name: bit
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0

[test]
name: bit retried blindly
kernel_name: bit_retried_blindly
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0

[test]
name: swap until free
kernel_name: swap_until_free
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0

[test]
name: counting
kernel_name: counting
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0

[test]
name: ticket
kernel_name: ticket
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 256 256 256

[test]
name: through memory
kernel_name: through_memory
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0

[test]
name: polling
kernel_name: polling
dimensions: 1
global_size: 256 0 0
local_size: 64 0 0
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 0 256 0
!*/

/* Each of these would hang in lockstep. p[0] is the lock, and p[1] counts those who have held it. */

#define COUNT p[1]++, mem_fence(CLK_GLOBAL_MEM_FENCE)

kernel void bit(volatile global int *p)
{
	for (int expected = 0, seen; (seen = atomic_cmpxchg(p, expected, expected | 1)) != expected;)
		expected = seen & ~1;
	COUNT;
	atomic_and(p, ~1);
}

kernel void bit_retried_blindly(volatile global int *p)
{
	int seen;
	do
		seen = *p;
	while (atomic_cmpxchg(p, seen, seen | 1) != seen || (seen & 1));
	COUNT;
	atomic_xchg(p, 0);
}

kernel void swap_until_free(volatile global int *p)
{
	/* A swap that failed returns 0 too, if the lock was freed after it was seen taken. */
	for (int seen = *p; (atomic_cmpxchg(p, seen, 1) | seen) != 0;)
		seen = *p;
	COUNT;
	atomic_xchg(p, 0);
}

kernel void counting(volatile global int *p)
{
	while (atomic_inc(p) > 0)
		;
	COUNT;
	atomic_xchg(p, 0);
}

kernel void ticket(volatile global int *p)
{
	int mine = atomic_inc(p + 2);
	while (atomic_add(p, 0) < mine)
		;
	COUNT;
	atomic_inc(p);
}

kernel void through_memory(volatile global int *p)
{
	int busy[4] = {1, 1, 1, 1};
	while (busy[p[2] & 3])
		busy[get_work_dim() - 1] = atomic_xchg(p, 1);
	COUNT;
	atomic_xchg(p, 0);
}

kernel void polling(volatile global int *p)
{
	do {
		while (*(global int *)p)
			mem_fence(CLK_GLOBAL_MEM_FENCE);
	} while (atomic_xchg(p, 1));
	COUNT;
	atomic_xchg(p, 0);
}
