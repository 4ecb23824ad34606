/*!
[config]
name: many-conditional-barriers
clc_version_min: 12

[test]
name: test global 70 local 35
kernel_name: test
dimensions: 1
global_size: 70 0 0
local_size: 35 0 0
arg_in: 0 buffer uint[70] repeat 99
arg_in: 1 uint 177877
arg_out: 0 buffer uint[70] \
    153667080 156810854 161791212 164475039 167540765 169434911 170000055 173445620 \
    173213216 174042708 176123093 172986529 173782471 175872089 172408120 175834542 \
    175098752 174158083 175680340 170396807 171070857 167442204 162739407 166254416 \
    162465442 160174805 165529587 161257310 160480408 165368161 163651480 168061015 \
    166666221 170474492 171593081 122907048 123719046 125352988 126183799 126917271 \
    128201103 128904598 128915927 129376211 130253610 129657313 130333490 130570076 \
    129754760 129532804 130440834 129063201 130052262 129955799 129756031 127875078 \
    128844851 127029823 125956803 126820528 125848614 124747304 126213782 125790822 \
    124737058 126348470 126142306 127500706 127308542 128852986

[test]
name: test global 6 local 2
kernel_name: test
dimensions: 1
global_size: 6 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[6] repeat 99
arg_in: 1 uint 131071
arg_out: 0 buffer uint[6] \
    1030780560 1243025652 3894092086 4106337178 3836834543 3889895815
!*/

/* So many barriers, each of which a group may skip, that the regions get functions of their own
 * and further barriers are added to keep them small. */

#define STEP(i)                                                        \
	if ((mask >> (i + get_group_id(0))) & 1) {                     \
		s[l] = v;                                              \
		barrier(CLK_LOCAL_MEM_FENCE);                          \
		v = v * 3 + s[(l + i + 1) % n] + keep[(l + i) % 4];    \
		barrier(CLK_LOCAL_MEM_FENCE);                          \
	}
#define FOUR(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)

kernel void test(global uint *out, uint mask)
{
	local uint s[64];
	uint l = get_local_id(0), n = get_local_size(0), v = get_global_id(0) * 7 + 1;
	uint keep[4] = { v, v + 1, v + 2, v + 3 };
	FOUR(0) FOUR(4) FOUR(8) FOUR(12)
	out[get_global_id(0)] = v;
}
