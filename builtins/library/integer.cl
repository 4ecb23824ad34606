/* Integer functions (OpenCL C 1.2, section 6.12.3). */
#include "builtins/library/library.h"

#define ANY_INTEGER(T, S, U, ...)                                                                  \
    BUILTIN T min(T x, T y) { return __builtin_elementwise_min(x, y); }                            \
    BUILTIN T max(T x, T y) { return __builtin_elementwise_max(x, y); }                            \
    BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }                         \
    BUILTIN U abs(T x) { return pick(x < 0, (U)(0 - (U)x), (U)x); }                                \
    BUILTIN U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }                           \
    BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }                    \
    BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }                    \
    BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }                                  \
    BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }                                 \
    BUILTIN T clz(T x) { return __builtin_clzg((U)x, BITS(T)); }                                   \
    BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, BITS(T)); }                                   \
    BUILTIN T popcount(T x) { return __builtin_popcountg((U)x); }                                  \
    BUILTIN T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }             \
    BUILTIN T mad_hi(T a, T b, T c) { return (U)mul_hi(a, b) + (U)c; }
EACH_INTEGER(ANY_INTEGER)

/* cl_khr_extended_bit_ops. A field may be empty, or the whole number. */
#define BIT_FIELDS(T, S, U, ...)                                                                   \
    HELPER U low_bits(T like, uint count) { return pick(count < BITS(T), (U)(((U)1 << count) - 1), (U)-1); } \
    BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count)                           \
    {                                                                                              \
        return base ^ ((base ^ (U)insert << offset) & low_bits(base, count) << offset);            \
    }                                                                                              \
    BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count)                           \
    {                                                                                              \
        return (U)base >> offset & low_bits(base, count);                                          \
    }                                                                                              \
    BUILTIN S bitfield_extract_signed(T base, uint offset, uint count)                             \
    {                                                                                              \
        U sign = low_bits(base, count) ^ low_bits(base, count) >> 1;                               \
        return (bitfield_extract_unsigned(base, offset, count) ^ sign) - sign;                     \
    }                                                                                              \
    BUILTIN T bit_reverse(T x) { return __builtin_bitreverse64((U)x) >> (64 - BITS(T)); }
EACH_INTEGER(BIT_FIELDS)

/* For a type T that has a type WIDE of twice its size. */
#define NARROW_INTEGER(T, U, WIDE)                                                                 \
    BUILTIN T mul_hi(T x, T y) { return ((WIDE)x * (WIDE)y) >> BITS(T); }                          \
    BUILTIN WIDE upsample(T high, U low) { return (WIDE)high << BITS(T) | low; }                   \
    BUILTIN T mad_sat(T a, T b, T c)                                                               \
    {                                                                                              \
        return clamp((WIDE)((WIDE)a * (WIDE)b + c), (WIDE)LOWEST(T), (WIDE)HIGHEST(T));            \
    }
NARROW_INTEGER(char, uchar, short)
NARROW_INTEGER(uchar, uchar, ushort)
NARROW_INTEGER(short, ushort, int)
NARROW_INTEGER(ushort, ushort, uint)
NARROW_INTEGER(int, uint, long)
NARROW_INTEGER(uint, uint, ulong)

BUILTIN ulong mul_hi(ulong x, ulong y)
{
    ulong x0 = (uint)x, x1 = x >> 32, y0 = (uint)y, y1 = y >> 32;
    ulong first = x1 * y0 + (x0 * y0 >> 32);
    ulong second = x0 * y1 + (uint)first;
    return x1 * y1 + (first >> 32) + (second >> 32);
}

BUILTIN long mul_hi(long x, long y)
{
    return mul_hi((ulong)x, (ulong)y) - (ulong)(x >> 63 & y) - (ulong)(y >> 63 & x);
}

BUILTIN ulong mad_sat(ulong a, ulong b, ulong c)
{
    return pick(mul_hi(a, b) != 0, ULONG_MAX, add_sat(a * b, c));
}

BUILTIN long mad_sat(long a, long b, long c)
{
    ulong low = (ulong)a * (ulong)b + (ulong)c;
    long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
    return pick(high == (long)low >> 63, (long)low, high >> 63 ^ LONG_MAX);
}

/* The result is the implementation's choice when an operand needs more than 24 bits. */
BUILTIN uint mul24(uint x, uint y) { return x * y; }
BUILTIN int mul24(int x, int y) { return (uint)x * (uint)y; }
BUILTIN uint mad24(uint x, uint y, uint z) { return x * y + z; }
BUILTIN int mad24(int x, int y, int z) { return (uint)x * (uint)y + (uint)z; }
