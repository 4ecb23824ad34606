/* Barriers and fences (OpenCL C 1.2, sections 6.12.8 and 6.12.9). */
#include "codegen-gpu/amd/library/library.h"

/* A fence for local memory alone need not wait for global stores, nor drop cached lines. */
#define FENCE(flags, order, global_scope)                                                          \
    if (flags & ~CLK_LOCAL_MEM_FENCE)                                                              \
        __builtin_amdgcn_fence(order, global_scope);                                               \
    else if (!flags)                                                                               \
        __builtin_amdgcn_fence(order, "workgroup");                                                \
    else                                                                                           \
        __builtin_amdgcn_fence(order, "workgroup", "local")

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    FENCE(flags, __ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    FENCE(flags, __ATOMIC_ACQUIRE, "workgroup");
}

/* Programs pair these with atomics to pass data between groups, so they reach the whole device. */
BUILTIN void mem_fence(cl_mem_fence_flags flags) { FENCE(flags, __ATOMIC_ACQ_REL, "agent"); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { FENCE(flags, __ATOMIC_ACQUIRE, "agent"); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { FENCE(flags, __ATOMIC_RELEASE, "agent"); }
