/*!
[config]
name: checked-arithmetic-and-reversals

[test]
name: overflows are reported, and bytes and bits reversed
kernel_name: test
dimensions: 1
global_size: 8 0 0
arg_in: 0 buffer uint[8] 0x0 0x1 0xffffffff 0x7fffffff 0x80000000 0x10000 0xffff0000 0x12345678
arg_in: 1 buffer uint[8] 0x0 0xffffffff 0xffffffff 0x1 0xffffffff 0x10000 0x8000 0x3
arg_out: 2 buffer uint[8] 0x0 0x3 0x5 0x8 0x2f 0x24 0x4 0x0
arg_out: 3 buffer uint[8] 0x0 0x1 0xffffffff 0x7ffffffd 0x80000000 0x20000 0x7ffe0000 0x5b05b058
arg_out: 4 buffer uint[8] 0x0 0x1000000 0xffffffff 0xffffff7f 0x80 0x100 0xffff 0x78563412
arg_out: 5 buffer uint[8] 0x0 0x80000000 0xffffffff 0xfffffffe 0x1 0x8000 0xffff 0x1e6a2c48
!*/

/* The optimiser makes these intrinsics from plain source too. SPIR and SPIR-V lack them. */

kernel void test(global const uint *as, global const uint *bs, global uint *overflows,
		 global uint *results, global uint *bytes, global uint *bits)
{
	size_t i = get_global_id(0);
	uint a = as[i], b = bs[i], sum, difference, product;
	int unused;
	overflows[i] = __builtin_uadd_overflow(a, b, &sum) |
		       __builtin_usub_overflow(a, b, &difference) << 1 |
		       __builtin_umul_overflow(a, b, &product) << 2 |
		       __builtin_sadd_overflow(a, b, &unused) << 3 |
		       __builtin_ssub_overflow(a, b, &unused) << 4 |
		       __builtin_smul_overflow(a, b, &unused) << 5;
	results[i] = sum + difference + product;
	bytes[i] = __builtin_bswap32(a);
	bits[i] = __builtin_bitreverse32(a);
}
