/*!
[config]
name: Conversions and reinterpretations that the writers must spell out
dimensions: 1
global_size: 2 0 0

[test]
kernel_name: chains
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer ulong[2] 0x8182838485868788 0x0123456789ab4def

[test]
kernel_name: constants
arg_out: 0 buffer int[5] 4 0x01070304 0x04030701 0x3f80 1

[test]
kernel_name: first_member
arg_out: 0 buffer int[2] 45 54
arg_in: 1 int 0

[test]
kernel_name: held_pointers
arg_out: 0 buffer int[2] 25 27
arg_in: 1 int 0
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
    EACH_SECOND(short);
    EACH_SECOND(uint);
    EACH_SECOND(ulong);
    out[get_global_id(0)] = wrong;
}

constant int table[] = {1, 2};

kernel void constants(global int *out)
{
    if (get_global_id(0))
        return;
    uchar4 bytes = as_uchar4(0x04030201u);
    out[0] = bytes.s3;
    bytes.s1 = 7;
    out[1] = as_int(bytes.wzyx);
    out[2] = as_int(bytes);
    out[3] = as_ushort2(1.0f).y;
    uint2 halves = as_uint2((ulong)table);
    volatile ulong whole = (ulong)table;
    out[4] = halves.yx.y == (uint)whole;
}

struct node {
    int *first;
    int **volatile self;
    volatile int rest[9];
};

kernel void first_member(global int *out, int n)
{
    struct node node, start = {0, &node.first, {1, 2, 3, 4, 5, 6, 7, 8, 9}};
    node = start;
    for (int i = n; i < 9; i++)
        node.rest[i] += get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *node.self = node.first;
    int sum = node.first != 0;
    for (int i = n; i < 9; i++)
        sum += node.rest[i];
    out[get_global_id(0)] = sum;
}

kernel void held_pointers(global int *out, int n)
{
    int id = get_global_id(0), a = 1, b = 2, c = 3;
    int *choices[] = {&a, &b, &c};
    ulong words[4];
    for (int i = n; i < 4; i++)
        words[i] = 10 + i;
    *(int *volatile *)words = choices[id + 1];
    out[id] = **(int *volatile *)words + (int)words[n + 1] + (int)words[id + 2];
}
