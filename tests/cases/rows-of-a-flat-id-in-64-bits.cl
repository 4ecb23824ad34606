/*!
[config]
name: rows-of-a-flat-id-in-64-bits
clc_version_min: 12

[test]
name: a constant width
kernel_name: hash
dimensions: 1
global_size: 16384 0 0
local_size: 64 0 0
arg_in: 0 buffer int[16384] repeat -1
arg_out: 0 buffer int[16384] repeat 0
arg_in: 1 buffer uchar[16384] repeat 3
arg_in: 2 ulong 1000003
!*/

/* A row's number times a large factor needs all 64 bits. The expected value is worked out from
 * memory, where nothing is known of its range. */

kernel void hash(global int *out, global const uchar *in, ulong m)
{
	size_t i = get_global_id(0), row = i / 256;
	ulong got = (row * 100000007 + in[i]) % m + in[row];
	ulong same_row = (i + in[i] - 3) / 256;
	out[i] = got != (same_row * 100000007 + 3) % m + 3;
}
