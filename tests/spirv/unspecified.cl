/*!
[config]
name: An unspecified value takes no other code with it
dimensions: 1
global_size: 4 0 0

[test]
kernel_name: divisors
arg_out: 0 buffer int[4] 511 0 0 511
arg_in: 1 buffer int[4] 0 1 4 0

[test]
kernel_name: overflow
arg_out: 0 buffer int[4] 15 0 0 15
arg_in: 1 buffer int[4] -1 1 4 -1

[test]
kernel_name: other_lanes
arg_out: 0 buffer int[4] 0 7 28 0
arg_in: 1 buffer int[4] 0 4 16 0

[test]
kernel_name: conversions
arg_out: 0 buffer int[4] 0x7e57ed 0x7e57ed 0x7e57ed 0x7e57ed
arg_in: 1 buffer int[4] 0 1 4 0

[test]
kernel_name: unset_argument
arg_out: 0 buffer int[4] 7 1 4 7
arg_in: 1 buffer int[4] 0 1 4 0

[test]
kernel_name: shifts
arg_out: 0 buffer int[4] 10 12 24 10
arg_in: 1 buffer int[4] 1 34 -28 65
!*/

#define KERNEL(name) kernel void name(global int *out, global volatile int *in)
#define RESULT out[get_global_id(0)]
#define INPUT in[get_global_id(0)]

/* Each test divides first, keeps the quotient, and only then asks about the divisor. */
#define AFTER(T, dividend, operator, bad, lane)                                                    \
    {                                                                                              \
        T divisor = INPUT, result = (T)(dividend) operator divisor;                                \
        sink = result lane;                                                                        \
        found = 2 * found + (divisor lane == bad);                                                 \
    }

KERNEL(divisors)
{
    volatile int sink;
    int found = 0;
    AFTER(int, 1000, /, 0, ) AFTER(int, 1000, %, 0, ) AFTER(uint, 1000, /, 0, )
    AFTER(ulong, 1000, %, 0, ) AFTER(long, 1000, /, 0, ) AFTER(char, 100, /, 0, )
    AFTER(uchar4, 100, %, 0, .z) AFTER(short3, 1000, /, 0, .y) AFTER(long long, 1000, /, 0, )
    RESULT = found;
}

KERNEL(overflow)
{
    volatile int sink;
    int found = 0;
    AFTER(int, INT_MIN, /, -1, ) AFTER(long, LONG_MIN, %, -1, )
    AFTER(char2, CHAR_MIN, /, -1, .x) AFTER(int4, INT_MIN, %, -1, .w)
    RESULT = found;
}

KERNEL(other_lanes)
{
    int4 quotients = (int4)(INPUT) / (int4)(0, 1, 2, 4);
    RESULT = quotients.y + quotients.z + quotients.w;
}

KERNEL(conversions)
{
    float huge = 1e30f;
    volatile int sink;
    if ((int)huge > INPUT)
        sink = 1;
    for (int i = 0; i < convert_int(huge) % 4; i++)
        sink = 2;
    if (convert_uint2((float2)(-huge, NAN)).y > INPUT)
        sink = 3;
    sink = max((int)INFINITY, INPUT);
    if (1 / 0)
        sink = 4;
    RESULT = 0x7e57ed;
}

KERNEL(unset_argument)
{
    int value;
    RESULT = 7;
    if (INPUT)
        RESULT = value = INPUT;
    volatile int sink = abs(value);
}

KERNEL(shifts)
{
    int count = 35;
    RESULT = (1 << INPUT) + (1 << count);
}
