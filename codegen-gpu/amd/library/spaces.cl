/* Which memory a generic pointer is into. Local and private pointers are flat ones too. */
#include "codegen-gpu/amd/library/library.h"

typedef __attribute__((address_space(0))) void *flat;

flat as_local(flat p) __asm("__to_local");
flat as_private(flat p) __asm("__to_private");
global void *as_global(flat p) __asm("__to_global");
uint fence_for(flat p) __asm("_Z9get_fencePU3AS4v");
uint fence_for_constant(flat p) __asm("_Z9get_fencePU3AS4Kv");
bool is_local(flat p) __asm("llvm.amdgcn.is.shared");
bool is_private(flat p) __asm("llvm.amdgcn.is.private");

flat as_local(flat p) { return is_local(p) ? p : __builtin_astype(0UL, flat); }
flat as_private(flat p) { return is_private(p) ? p : __builtin_astype(0UL, flat); }
global void *as_global(flat p)
{
    return is_local(p) || is_private(p) ? 0 : __builtin_astype(p, global void *);
}

uint fence_for(flat p) { return is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }
uint fence_for_constant(flat p) { return fence_for(p); }
