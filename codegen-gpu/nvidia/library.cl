/* Built-ins for NVIDIA's GPUs. Each replaces the portable library's function of the same name, or
 * is one that it leaves to a back end (see builtins/link.h). */

#pragma OPENCL FP_CONTRACT OFF

#define BUILTIN __attribute__((overloadable))
typedef unsigned uint;
typedef unsigned long ulong, size_t;

/* 86 for sm_86. Becomes a constant once the library is linked. */
__attribute__((const)) int __nvidia_level(void);

/* Work-item functions. The driver splits a launch that is too large for the hardware's grid, and
 * describes the whole and the part in the %envreg registers. */

#define SPECIAL(name, register) uint name(void) __asm("llvm.nvvm.read.ptx.sreg." register);
#define BY_DIMENSION(name, x, y, z, beyond)                                                        \
    SPECIAL(name##_x, x)                                                                           \
    SPECIAL(name##_y, y)                                                                           \
    SPECIAL(name##_z, z)                                                                           \
    static size_t name(uint d)                                                                     \
    {                                                                                              \
        return d == 0 ? name##_x() : d == 1 ? name##_y() : d == 2 ? name##_z() : beyond;           \
    }

BY_DIMENSION(item, "tid.x", "tid.y", "tid.z", 0)
BY_DIMENSION(items, "ntid.x", "ntid.y", "ntid.z", 1)
BY_DIMENSION(group_in_part, "ctaid.x", "ctaid.y", "ctaid.z", 0)
BY_DIMENSION(first_group, "envreg0", "envreg1", "envreg2", 0)
BY_DIMENSION(first_item, "envreg3", "envreg4", "envreg5", 0) /* with the global offset */
BY_DIMENSION(groups, "envreg6", "envreg7", "envreg8", 1)
SPECIAL(dimensions, "envreg9")

BUILTIN uint get_work_dim(void) { return dimensions(); }
BUILTIN size_t get_local_id(uint d) { return item(d); }
BUILTIN size_t get_local_size(uint d) { return items(d); }
BUILTIN size_t get_enqueued_local_size(uint d) { return items(d); }
BUILTIN size_t get_num_groups(uint d) { return groups(d); }
BUILTIN size_t get_group_id(uint d) { return (uint)(first_group(d) + group_in_part(d)); }
BUILTIN size_t get_global_size(uint d) { return groups(d) * items(d); }
BUILTIN size_t get_global_offset(uint d) { return (uint)(first_item(d) - first_group(d) * items(d)); }
BUILTIN size_t get_global_id(uint d) { return group_in_part(d) * items(d) + (first_item(d) + item(d)); }

/* Synchronisation. A work-group's fence would satisfy OpenCL 1.2, but programs use a global fence
 * to hand data to other groups. */

#define GLOBAL_MEM_FENCE 2

static void fence(uint flags)
{
    if (flags & GLOBAL_MEM_FENCE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

BUILTIN void barrier(uint flags) { __syncthreads(); }
BUILTIN void mem_fence(uint flags) { fence(flags); }
BUILTIN void read_mem_fence(uint flags) { fence(flags); }
BUILTIN void write_mem_fence(uint flags) { fence(flags); }

/* Sub-groups are warps. */

SPECIAL(lane, "laneid")
uint active_lanes(void) __asm("llvm.nvvm.activemask");

BUILTIN uint get_max_sub_group_size(void) { return 32; }
BUILTIN uint get_sub_group_local_id(void) { return lane(); }
BUILTIN ulong sub_group_lanes_on(void) { return active_lanes(); }
BUILTIN ulong sub_group_lanes_vote(uint holds, ulong on) { return __nvvm_vote_ballot_sync(on, holds); }
BUILTIN uint sub_group_lanes_read(uint word, uint lane, ulong on)
{
    return __nvvm_shfl_sync_idx_i32(on, word, lane, 31);
}

BUILTIN uint get_sub_group_size(void); /* the next header has it */
BUILTIN void sub_group_barrier(uint flags) { __nvvm_bar_warp_sync(~0U >> (32 - get_sub_group_size())); }

#include "codegen-gpu/groups_2_0.h"

/* Generic pointers, which are this file's plain ones. */

#define LOCAL_MEM_FENCE 1

local void *as_local(void *p) __asm("__to_local");
global void *as_global(void *p) __asm("__to_global");
void *as_private(void *p) __asm("__to_private");
uint fence_for(void *p) __asm("_Z9get_fencePU3AS4v");
uint fence_for_constant(void *p) __asm("_Z9get_fencePU3AS4Kv");

local void *as_local(void *p) { return __nvvm_isspacep_shared(p) ? __builtin_astype(p, local void *) : 0; }
global void *as_global(void *p) { return __nvvm_isspacep_global(p) ? __builtin_astype(p, global void *) : 0; }
void *as_private(void *p) { return __nvvm_isspacep_local(p) ? p : 0; }
uint fence_for(void *p) { return __nvvm_isspacep_shared(p) ? LOCAL_MEM_FENCE : GLOBAL_MEM_FENCE; }
uint fence_for_constant(void *p) { return fence_for(p); }

/* Integer dot products. */

#define DOT(signs, R, instruction, A, B)                                                           \
    R dp4a_##signs(uint a, uint b, R sum) __asm("llvm.nvvm.idp4a." instruction);                   \
    BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b)                                          \
    {                                                                                              \
        if (__nvidia_level() >= 61)                                                                \
            return dp4a_##signs(a, b, 0);                                                          \
        R sum = 0;                                                                                 \
        for (int i = 0; i < 32; i += 8)                                                            \
            sum += (A char)(a >> i) * (B char)(b >> i);                                            \
        return sum;                                                                                \
    }
DOT(uu, uint, "u.u", unsigned, unsigned)
DOT(ss, int, "s.s", signed, signed)
DOT(su, int, "s.u", signed, unsigned)

/* Maths, on the special function unit. Its ex2, rsqrt and rcp are within 2 ulp. */

#define LOG2_OF_E 1.4426950408889634
#define LOG2_OF_10 3.3219280948873623

bool __ioc_has_fma(void) { return true; }
bool __ioc_has_half_convert(void) { return true; }
bool __ioc_items_take_turns(void) { return false; }
float __ioc_rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
float __ioc_native_rsqrt(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
float __ioc_native_recip(float x) { return __nvvm_rcp_approx_ftz_f(x); }

static float between(float x, float low, float high)
{
    return __builtin_fminf(__builtin_fmaxf(x, low), high);
}

/* 2^(x * factor), as 2^k * 2^r with k whole. k is kept to the exponents of normal numbers, so
 * overflow, underflow and NaNs come out of the last two operations. The factor's low part must be
 * positive, or an infinite x would give a NaN. */
static float exponential(float x, double factor)
{
    const float shifter = 0x1.8p23f + 127; /* leaves k's biased exponent in the low bits */
    float high = (float)factor, low = (float)(factor - high);
    float shifted = between(__builtin_fmaf(x, high, shifter), shifter - 126, shifter + 127);
    float r = __builtin_fmaf(x, low, __builtin_fmaf(x, high, shifter - shifted));
    return __nvvm_ex2_approx_ftz_f(r) * __builtin_astype(__builtin_astype(shifted, uint) << 23, float);
}

BUILTIN float exp(float x) { return exponential(x, LOG2_OF_E); }
BUILTIN float exp10(float x) { return exponential(x, LOG2_OF_10); }
BUILTIN float exp2(float x) { return __nvvm_ex2_approx_f(x); }

/* OpenCL leaves these undefined for a NaN. */
BUILTIN float min(float x, float y) { return __builtin_fminf(x, y); }
BUILTIN float max(float x, float y) { return __builtin_fmaxf(x, y); }
BUILTIN float clamp(float x, float low, float high) { return between(x, low, high); }

static float two_to(float x) { return __nvvm_ex2_approx_ftz_f(x); }
static float log_two(float x) { return __nvvm_lg2_approx_ftz_f(x); }
static float sine(float x) { return __nvvm_sin_approx_ftz_f(x); }
static float cosine(float x) { return __nvvm_cos_approx_ftz_f(x); }

BUILTIN float native_sin(float x) { return sine(x); }
BUILTIN float native_cos(float x) { return cosine(x); }
BUILTIN float native_tan(float x) { return __nvvm_div_approx_ftz_f(sine(x), cosine(x)); }
BUILTIN float native_exp(float x) { return two_to(x * (float)LOG2_OF_E); }
BUILTIN float native_exp2(float x) { return two_to(x); }
BUILTIN float native_exp10(float x) { return two_to(x * (float)LOG2_OF_10); }
BUILTIN float native_log(float x) { return log_two(x) * (float)(1 / LOG2_OF_E); }
BUILTIN float native_log2(float x) { return log_two(x); }
BUILTIN float native_log10(float x) { return log_two(x) * (float)(1 / LOG2_OF_10); }
BUILTIN float native_powr(float x, float y) { return two_to(y * log_two(x)); }
BUILTIN float native_sqrt(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
BUILTIN float native_divide(float x, float y) { return __nvvm_div_approx_ftz_f(x, y); }
