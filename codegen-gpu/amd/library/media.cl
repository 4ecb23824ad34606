/* cl_amd_media_ops and cl_amd_media_ops2. Most are one instruction. */
#include "codegen-gpu/amd/library/library.h"

/* Each makes the vector overloads of a function from its scalar one. */
#define BY_ELEMENTS(n, R, name, parameters, ...)                                                   \
    BUILTIN R##n name parameters                                                                   \
    {                                                                                              \
        R##n r;                                                                                    \
        _Pragma("unroll") for (int i = 0; i < n; i++) r[i] = name(__VA_ARGS__);                    \
        return r;                                                                                  \
    }
#define EACH_WIDTH(F, ...)                                                                         \
    F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define OF_ONE(n, R, name, A) BY_ELEMENTS(n, R, name, (A##n a), a[i])
#define OF_TWO(n, R, name) BY_ELEMENTS(n, R, name, (R##n a, R##n b), a[i], b[i])
#define OF_THREE(n, R, name, B, C) BY_ELEMENTS(n, R, name, (R##n a, B##n b, C##n c), a[i], b[i], c[i])

#define MIXED(R, name, B, C, result)                                                               \
    BUILTIN R name(R a, B b, C c) { return result; }                                               \
    EACH_WIDTH(OF_THREE, R, name, B, C)
#define ALIKE(R, name, result) MIXED(R, name, R, R, result)

/* Clang's names for these need features that the library, made for every chip, cannot have. */
uint lerp_bytes(uint, uint, uint) __asm("llvm.amdgcn.lerp");
uint sad_u8(uint, uint, uint) __asm("llvm.amdgcn.sad.u8");
uint sad_hi_u8(uint, uint, uint) __asm("llvm.amdgcn.sad.hi.u8");
uint sad_u16(uint, uint, uint) __asm("llvm.amdgcn.sad.u16");
uint msad_u8(uint, uint, uint) __asm("llvm.amdgcn.msad.u8");
ulong qsad_pk_u16_u8(ulong, uint, ulong) __asm("llvm.amdgcn.qsad.pk.u16.u8");
ulong mqsad_pk_u16_u8(ulong, uint, ulong) __asm("llvm.amdgcn.mqsad.pk.u16.u8");

ALIKE(uint, amd_bitalign, __builtin_amdgcn_alignbit(a, b, c))
ALIKE(uint, amd_bytealign, __builtin_amdgcn_alignbit(a, b, 8 * c))
ALIKE(uint, amd_lerp, lerp_bytes(a, b, c))
ALIKE(uint, amd_sad, sad_u8(a, b, c))
ALIKE(uint, amd_sadhi, sad_hi_u8(a, b, c))
ALIKE(uint, amd_sadw, sad_u16(a, b, c))
ALIKE(uint, amd_sadd, (a > b ? a - b : b - a) + c)
ALIKE(uint, amd_msad, msad_u8(a, b, c))
MIXED(ulong, amd_qsad, uint, ulong, qsad_pk_u16_u8(a, b, c))
MIXED(ulong, amd_mqsad, uint, ulong, mqsad_pk_u16_u8(a, b, c))
MIXED(uint, amd_bfe, uint, uint, __builtin_amdgcn_ubfe(a, b, c))
MIXED(int, amd_bfe, uint, uint, __builtin_amdgcn_sbfe(a, b, c))

BUILTIN uint amd_bfm(uint a, uint b) { return ((1U << a) - 1) << b; }
EACH_WIDTH(OF_TWO, uint, amd_bfm)

#define ORDERED(T, least, most)                                                                    \
    ALIKE(T, amd_min3, least(least(a, b), c))                                                      \
    ALIKE(T, amd_max3, most(most(a, b), c))                                                        \
    ALIKE(T, amd_median3, most(least(a, b), least(most(a, b), c)))
ORDERED(int, __builtin_elementwise_min, __builtin_elementwise_max)
ORDERED(uint, __builtin_elementwise_min, __builtin_elementwise_max)
ORDERED(float, __builtin_fminf, __builtin_fmaxf)

#define UNPACK(byte)                                                                               \
    BUILTIN float amd_unpack##byte(uint a) { return a >> 8 * byte & 0xff; }                        \
    EACH_WIDTH(OF_ONE, float, amd_unpack##byte, uint)
UNPACK(0)
UNPACK(1)
UNPACK(2)
UNPACK(3)

BUILTIN uint amd_pack(float4 v)
{
    uint packed = 0;
    _Pragma("unroll") for (int i = 0; i < 4; i++)
        packed = __builtin_amdgcn_cvt_pk_u8_f32(v[i], i, packed);
    return packed;
}

BUILTIN uint amd_sad4(uint4 a, uint4 b, uint sum)
{
    _Pragma("unroll") for (int i = 0; i < 4; i++)
        sum = amd_sad(a[i], b[i], sum);
    return sum;
}
