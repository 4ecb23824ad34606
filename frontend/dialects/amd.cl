/* The __builtin_amdgcn_ functions that are not one intrinsic of LLVM's with the same arguments. */
uint __amd_funnel(uint, uint, uint) __asm("llvm.fshr.i32");
uint __amd_ballot32(bool) __asm("llvm.amdgcn.ballot.i32");
ulong __amd_ballot64(bool) __asm("llvm.amdgcn.ballot.i64");
#if __AMDGCN_WAVEFRONT_SIZE == 32
#define __builtin_amdgcn_read_exec() ((ulong)__amd_ballot32(1))
#else
#define __builtin_amdgcn_read_exec() __amd_ballot64(1)
#endif
#define __builtin_amdgcn_read_exec_lo() ((uint)__builtin_amdgcn_read_exec())
#define __builtin_amdgcn_read_exec_hi() ((uint)(__builtin_amdgcn_read_exec() >> 32))
#define __builtin_amdgcn_alignbit(high, low, shift) __amd_funnel(high, low, shift)
#define __builtin_amdgcn_mov_dpp(x, ...) __builtin_amdgcn_update_dpp(0, x, __VA_ARGS__)
#define __builtin_amdgcn_ldexp(x, n) __builtin_ldexp(x, n)
#define __builtin_amdgcn_ldexpf(x, n) __builtin_ldexpf(x, n)
#define __builtin_amdgcn_fence(order, ...) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define __builtin_amdgcn_workgroup_size_x() ((ushort)get_local_size(0))
#define __builtin_amdgcn_workgroup_size_y() ((ushort)get_local_size(1))
#define __builtin_amdgcn_workgroup_size_z() ((ushort)get_local_size(2))
#define __builtin_amdgcn_grid_size_x() ((uint)get_global_size(0))
#define __builtin_amdgcn_grid_size_y() ((uint)get_global_size(1))
#define __builtin_amdgcn_grid_size_z() ((uint)get_global_size(2))
