/*!
[config]
name: Every chain of three conversions between integers
dimensions: 1
global_size: 2 0 0

[test]
kernel_name: chains
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer ulong[2] 0x8182838485868788 0x0123456789ab4def
!*/

/* A volatile variable parts the conversions, so the right side is three separate ones. */
#define CHECK(A, B, C, D)                                                                          \
    wrong += (D)(C)(B) * (global A *)in != ({                                                      \
                 volatile B b = *(global A *)in;                                                   \
                 volatile C c = b;                                                                 \
                 (D) c;                                                                            \
             });
#define EACH_LAST(A, B, C) CHECK(A, B, C, ushort) CHECK(A, B, C, uint) CHECK(A, B, C, ulong)
#define EACH_THIRD(A, B)                                                                           \
    EACH_LAST(A, B, char) EACH_LAST(A, B, uchar) EACH_LAST(A, B, ushort) EACH_LAST(A, B, int)
#define EACH_SECOND(A)                                                                             \
    EACH_THIRD(A, uchar) EACH_THIRD(A, short) EACH_THIRD(A, ushort) EACH_THIRD(A, uint)

kernel void chains(global int *out, global ulong *in)
{
    int wrong = 0;
    in += get_global_id(0);
    EACH_SECOND(short) EACH_SECOND(uint) EACH_SECOND(ulong) out[get_global_id(0)] = wrong;
}
