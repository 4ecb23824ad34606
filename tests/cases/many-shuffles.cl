/*!
[config]
name: many-shuffles
clc_version_min: 12
build_options: -cl-std=CL3.0

[test]
name: free_size global 38 local 19
kernel_name: free_size
dimensions: 1
global_size: 38 0 0
local_size: 19 0 0
arg_in: 0 buffer uint[38] repeat 99
arg_in: 1 uint 186037
arg_in: 2 uint 2
arg_out: 0 buffer uint[38] \
    2736248997 2490067716 3839740978 3133689232 692936749 3024089963 3951460991 4197401151 \
    1101555363 41614465 2808305520 988849935 74884843 3582185224 3431500589 1153933559 \
    4195457456 1420714276 833121533 540903749 2515849927 2831763747 2924440501 89787705 \
    4148460235 311192184 1152318202 678314802 2748250289 1145286031 3848886205 3264871631 \
    3467214563 3076267138 3649717256 3853179349 2656905784 2017736402

[test]
name: free_size global 6 local 2
kernel_name: free_size
dimensions: 1
global_size: 6 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[6] repeat 99
arg_in: 1 uint 8189
arg_in: 2 uint 2
arg_out: 0 buffer uint[6] \
    3501362591 2263610989 2091303811 1958309881 2061970718 850374670

[test]
name: small global 15 local 5
kernel_name: small
dimensions: 1
global_size: 15 0 0
local_size: 5 0 0
arg_in: 0 buffer uint[15] repeat 99
arg_in: 1 uint 14039
arg_in: 2 uint 2
arg_out: 0 buffer uint[15] \
    3753692804 3595075706 2041449174 788798862 2406624678 4253811494 3034005614 2423019207 \
    2774715378 1235617747 1020709399 2491500885 2976268996 4099777012 3111871028

[test]
name: medium global 24 local 12
kernel_name: medium
dimensions: 1
global_size: 24 0 0
local_size: 12 0 0
arg_in: 0 buffer uint[24] repeat 99
arg_in: 1 uint 7023
arg_in: 2 uint 2
arg_out: 0 buffer uint[24] \
    620258629 2076279783 2261591205 2059518259 548040133 2390900583 4210978805 1830016527 \
    4048601565 2864185987 3033772821 848113455 1635224805 304367091 3407965965 1998017227 \
    3031035477 141055379 1588374053 2880143171 1963715149 676543291 1974070053 3586148267
!*/

/* Shuffles that can share a barrier, one that must wait for their results, and so many that may
 * each be skipped that barriers are added. Each group is one sub-group. */

#define STEP(i)                                                \
	if ((mask >> (i + get_group_id(0))) & 1)               \
		a = a * 5 + sub_group_shuffle(a, (l + i) % n) + b;
#define FOUR(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)

void mix_lanes(global uint *out, uint mask, uint trips)
{
	uint l = get_local_id(0), n = get_local_size(0), id = get_global_id(0);
	uint a = id * 7 + 1, b = id * id + 3;
	for (uint trip = 0; trip < trips; trip++) {
		a = sub_group_shuffle(a, (l + 1) % n) * 3 + sub_group_shuffle(b + 5, 0) +
		    sub_group_shuffle(a, n - 1 - l);
		b ^= sub_group_shuffle(a, (l + 1) % n);
		FOUR(0) FOUR(4) FOUR(8)
	}
	out[id] = a + b;
}

#define KERNEL(name) \
	kernel void name(global uint *out, uint mask, uint trips) { mix_lanes(out, mask, trips); }

KERNEL(free_size)
__attribute__((reqd_work_group_size(5, 1, 1))) KERNEL(small)
__attribute__((reqd_work_group_size(12, 1, 1))) KERNEL(medium)
