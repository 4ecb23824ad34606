/* cl_khr_extended_bit_ops, against loops over single bits. */
#include "check.h"

#define BIT(x, k) ((ulong)(x) >> (k) & 1)

#define FIELDS(T, S, U)                                                                            \
    TEST(fields_##T)                                                                               \
    {                                                                                              \
        START;                                                                                     \
        const uint bits = 8 * sizeof(T), count = id < 2 ? id * bits : id % (bits + 1);             \
        const uint offset = id == 0 ? bits : id * 7 % (bits - count + 1);                          \
        const T base = scratch[id], other = scratch[id] * 0x9e3779b97f4a7c15 >> 7;                 \
        ulong inserted = 0, field = 0, extended = 0, reversed = 0;                                 \
        for (uint k = 0; k < bits; k++) {                                                          \
            inserted |= (k >= offset && k < offset + count ? BIT(other, k - offset) : BIT(base, k)) << k; \
            field |= (k < count ? BIT(base, offset + k) : 0) << k;                                 \
            extended |= (count ? BIT(base, offset + min(k, count - 1)) : 0) << k;                  \
            reversed |= BIT(base, bits - 1 - k) << k;                                              \
        }                                                                                          \
        CHECK(bitfield_insert(base, other, offset, count) == (T)inserted);                         \
        CHECK(bitfield_extract_unsigned(base, offset, count) == (U)field);                         \
        CHECK(bitfield_extract_signed(base, offset, count) == (S)extended);                        \
        CHECK(bit_reverse(base) == (T)reversed);                                                   \
        const T##3 three = (T##3)(0, 1, base);                                                     \
        CHECK(bitfield_insert(three, (T##3)other, offset, count).z == (T)inserted);                \
        CHECK(bitfield_extract_signed(three, offset, count).z == (S)extended);                     \
        CHECK(bit_reverse(three).z == (T)reversed);                                                \
    }
FIELDS(char, char, uchar)
FIELDS(ushort, short, ushort)
FIELDS(int, int, uint)
FIELDS(ulong, long, ulong)
