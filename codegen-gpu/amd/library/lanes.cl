/* The lanes of a wavefront, as builtins/link.h asks for them. */
#include "codegen-gpu/amd/library/library.h"

BUILTIN size_t get_enqueued_local_size(uint d);

uint ballot_of_32(bool holds) __asm("llvm.amdgcn.ballot.i32");
ulong ballot_of_64(bool holds) __asm("llvm.amdgcn.ballot.i64");

BUILTIN uint get_max_sub_group_size(void) { return __amd_generation() < 10 ? 64 : 32; }

BUILTIN uint get_sub_group_local_id(void)
{
    uint low = __builtin_amdgcn_mbcnt_lo(-1, 0);
    return __amd_generation() < 10 ? __builtin_amdgcn_mbcnt_hi(-1, low) : low;
}

BUILTIN ulong sub_group_lanes_vote(uint holds, ulong on)
{
    return __amd_generation() < 10 ? ballot_of_64(holds) : ballot_of_32(holds);
}

BUILTIN ulong sub_group_lanes_on(void) { return sub_group_lanes_vote(1, 0); }

BUILTIN uint sub_group_lanes_read(uint word, uint lane, ulong on)
{
    return __builtin_amdgcn_ds_bpermute(4 * (lane % get_max_sub_group_size()), word);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#include "codegen-gpu/groups_2_0.h"
