/* Source from which the optimiser makes what SPIR-V cannot say, or LLVM's back end gets wrong.
 * Each kernel reads 16 words for a work-item, and writes 4. */
#define KERNEL(name)                                                                               \
    void name##_body(global uint *out, global const uint *in, uint a, uint b);                     \
    kernel void name(global uint *out, global const uint *in)                                      \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        name##_body(out + 4 * i, in + 16 * i, in[16 * i], in[16 * i + 1]);                         \
    }                                                                                              \
    void name##_body(global uint *out, global const uint *in, uint a, uint b)

KERNEL(narrow_switch)
{
    switch (a & 3) {
    case 0: out[0] = b; break;
    case 1: out[1] = b; break;
    case 2: out[2] = b; break;
    case 3: out[3] = b; break;
    }
    switch ((char)b >> 5) {
    case -4: out[0] += 1; break;
    case -1: out[1] += 2; break;
    case 2: out[2] += 3; break;
    }
    switch ((long)(a & 3) << 40) {
    case 1L << 40: out[3] ^= 5; break;
    case 2L << 40: out[0] ^= 9; break;
    }
}

KERNEL(shared_targets)
{
    uint x = b;
    switch (a % 11) {
    case 1: case 4: case 9: break;
    case 2: case 7: x = in[2]; out[1] = 1; break;
    default: x = in[3] * 3; out[2] = 2;
    }
    out[0] = x;
}

KERNEL(lane_masks)
{
    int4 v = as_int4(vload4(1, in));
    int8 w = as_int8(vload8(1, in));
    int4 less = v < (int)a;
    out[0] = less.x && less.y && less.z && less.w;
    out[1] = any(v) + 2 * all(v) + 4 * any((int)a) + 8 * all((char)b) + 16 * any(w > (int)b);
    out[2] = all(v.xyz != 0) + 2 * any(as_char16(v) == (char)a);
    out[3] = (a & 1 ? v : v.wzyx).s1 + (b & 1 ? w : w + w).s6;
}

KERNEL(bit_idioms)
{
    out[0] = (a << 7 | a >> 25) + (a << 9 | b >> 23) + (a >> (b & 31) | a << (-b & 31));
    out[1] = a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
    uint r = (b & 0x55555555) << 1 | (b >> 1 & 0x55555555);
    r = (r & 0x33333333) << 2 | (r >> 2 & 0x33333333);
    r = (r & 0x0f0f0f0f) << 4 | (r >> 4 & 0x0f0f0f0f);
    out[2] = r << 24 | (r & 0xff00) << 8 | (r >> 8 & 0xff00) | r >> 24;
    uint few = a & b & in[2] & in[3] & in[4];
    out[3] = (few && !(few & (few - 1))) + 2 * ((a > b) - (a < b)) + (ushort)(a << 8 | (ushort)a >> 8);
}

KERNEL(overflow_idioms)
{
    out[0] = (a + b < a ? UINT_MAX : a + b) ^ (a > b ? a - b : 0);
    uint x = a >> 15, y = b >> 15;
    out[1] = (x && x * y / x != y) + 2 * ((ulong)x * y > UINT_MAX);
    long sum = (long)(int)a + (int)b;
    out[2] = sum > INT_MAX ? INT_MAX : sum < INT_MIN ? INT_MIN : sum;
    int small = (char)a + (char)b;
    out[3] = ((uint)(small + 128) > 255) + ((int)a < 0 ? -a : a);
}

KERNEL(float_idioms)
{
    float x = as_float(a), y = (int)b;
    out[0] = (as_uint(x) & 0x7fffffff) == 0x7f800000 || x != x;
    out[1] = as_uint(a >> 31 ? -2.0f : 2.0f) + as_uint(y < 0 ? -y : y);
    out[2] = (a & 0x7f800000) == 0 || x == INFINITY || x == 0;
    out[3] = as_uint((float)(a > b)) + as_uint((float)-(a < b));
}

typedef struct { uchar r, g, b; } Colour;
typedef struct __attribute__((packed)) { char tag; int value; short more; } Packed;
typedef union { float4 f; uchar bytes[16]; ulong2 l; uint3 three; float one[4]; } Pun;

KERNEL(odd_sizes)
{
    Colour c = ((global const Colour *)in)[a % 5], d = ((global const Colour *)in)[b % 5];
    ((global Colour *)out)[0] = a & 8 ? c : d;
    Packed p = ((global const Packed *)in)[b % 7];
    p.value += p.tag;
    ((global Packed *)(out + 1))[0] = p;
    uchar3 v = vload3(a % 9, (global const uchar *)in);
    out[3] = (v.x | v.y << 8 | v.z << 16) + ((uchar)v.s0 == v.s1);
}

KERNEL(punning)
{
    Pun p;
    p.l = as_ulong2(vload4(1, in));
    out[0] = p.three.z + p.bytes[5] + as_uint(p.one[1]);
    p.bytes[a & 15] = b;
    out[1] = as_uint(p.f.y) + p.l.y;
    union { uint8 all; uint3 parts[2]; ushort shorts[16]; uchar16 halves[2]; } q = {vload8(1, in)};
    q.shorts[3] = a;
    q.halves[1].s5 = b;
    out[2] = q.parts[1].y + q.all.s1;
    union { uint2 v; float f[2]; } r = {vload2(3, in)};
    if (a & 1)
        r.f[0] = 1.0f;
    out[3] = r.v.x + r.v.y;
}

constant int primes[] = {2, 3, 5, 7}, squares[] = {0, 1, 4, 9};
constant int *constant tables[] = {primes, squares, primes + 1};
constant struct { char name[4]; constant int *values; bool on; float2 at; } records[] = {
    {"one", squares + 1, true}, {"two", primes, false, {1.0f, 2.0f}}};

KERNEL(pointers)
{
    out[0] = tables[a % 3][b & 1] + records[a & 1].values[1] + records[b & 1].name[a % 3] +
             records[a >> 1 & 1].on + (int)records[b >> 1 & 1].at.y;
    global const uchar *bytes = (global const uchar *)in;
    global const void *p = a & 1 ? (global const void *)(bytes + 4 * (b & 7)) : in + 3;
    for (global const uint *end = in + 8 + (b & 7); (global const uint *)p < end;) {
        out[1] += *(global const ushort *)p + as_uint(*(global const float *)p);
        p = (global const uchar *)p + 4;
    }
    global const uint *maybe = a & 2 ? in : 0;
    out[2] = (maybe ? maybe[2] : 0) + (p == in + 9) + ((global const uchar *)p - bytes);
    uint zeros[40] = {0}, ones[9];
    for (int i = 0; i < 9; i++)
        ones[i] = -1;
    zeros[a % 40] = b;
    ones[b % 9] = a;
    out[3] = zeros[b % 40] + ones[a % 9];
}

typedef struct { int x[5]; char c; } Large;

__attribute__((noinline)) Large scaled(Large s, bool twice, global const void *p)
{
    s.x[s.c & 3] *= twice ? 2 : *(global const uchar *)p;
    return s;
}

KERNEL(calls)
{
    Large s = {{a, b, a ^ b, 3, 4}, a};
    Large t = scaled(scaled(s, b & 1, in + 2), b & 2, (global const float2 *)in + 3);
    out[0] = t.x[b & 3] + s.x[a & 3];
    volatile ulong16 wide = a;
    volatile uchar page[4] __attribute__((aligned(256))) = {b};
    out[1] = wide.s7 + page[0] + (uintptr_t)&wide % 128 + (uintptr_t)page % 256;
}

KERNEL(conversions)
{
    long big = (long)as_int(a) << (b & 31);
    out[0] = convert_uchar((int)a) + convert_int((char)b) + convert_uint((uchar)a) + convert_int(b);
    out[1] = convert_uchar_sat((int)a >> 22) + convert_char_sat(b >> 23) + convert_int_sat(big);
    out[2] = convert_uint_sat((int)a) + convert_int_sat(b) + convert_ulong_sat((char)b) +
             convert_ushort_sat(big >> 14) + convert_short_sat((char)a);
    out[3] = convert_uchar_sat_rte((int)a * 1e-7f) + convert_int_rtn((int)b * 0.001f) +
             as_uint(convert_float_rtz(a)) + as_uint(convert_float_rtp((int)b));
}

KERNEL(atomics_and_halves)
{
    atomic_min(out, a);
    atomic_max((global int *)out, (int)b);
    atomic_inc(out);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[1] = atomic_cmpxchg(out + 1, a & 1 ? out[1] : a, b) ^ atomic_dec(out + 1);
    ushort bits[8];
    for (int i = 0; i < 8; i++)
        bits[i] = in[i] & 0x3fff;
    float3 v = ldexp(vloada_half3(1, (half *)bits), (int)(a & 3));
    vstorea_half3_rtp(v * 1.1f, 0, (global half *)(out + 2));
    out[3] &= 0xffff;
}

/* Clang's own built-ins and types reach the same forms directly. */
KERNEL(checked_arithmetic)
{
    int s;
    uint u;
    long l;
    out[0] = __builtin_sadd_overflow(a, b, &s) + 2 * __builtin_ssub_overflow(a, s, &s) +
             4 * __builtin_smul_overflow((int)a >> 15, (int)b >> 15, &s);
    out[1] = __builtin_uadd_overflow(a, b, &u) + 2 * __builtin_usub_overflow(in[2], u, &u) +
             4 * __builtin_umul_overflow(a >> 15, b >> 15, &u);
    out[2] = s + u + __builtin_smull_overflow((long)a << 1, b, &l) + (l >> 32);
    int4 v = as_int4(vload4(1, in));
    out[3] = __builtin_elementwise_add_sat(v, v.wzyx).y + __builtin_elementwise_sub_sat(a, b);
}

KERNEL(bit_counts)
{
    ulong wide = upsample(a, b);
    out[0] = __builtin_popcountl(wide) + __builtin_clz(a >> (b & 31) | 1) * 100 +
             __builtin_ctz(a << (b & 31) | 1U << 31) * 10000;
    out[1] = __builtin_bswap64(wide) >> 16;
    out[2] = __builtin_bitreverse16(a) + __builtin_rotateright32(a, b);
    int4 v = as_int4(vload4(1, in));
    out[3] = __builtin_reduce_add(v) + __builtin_reduce_max(v) + __builtin_reduce_xor(v) +
             __builtin_reduce_or(v < 0);
}

KERNEL(float_classes)
{
    const uint specials[] = {0, 1, 0x00800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 5};
    float x = as_float(specials[a & 7] | (b & 0x80000000));
#define CLASS(bit) (__builtin_isfpclass(x, 1 << bit) << bit)
    out[0] = CLASS(2) | CLASS(3) | CLASS(4) | CLASS(5) | CLASS(6) | CLASS(7) | CLASS(8) | CLASS(9);
    out[1] = __builtin_isnormal(x) + 2 * __builtin_isfinite(x) + 4 * __builtin_isnan(x) +
             8 * __builtin_isfpclass(x, 0x264);
    out[2] = as_uint(__builtin_fminf((int)a, (int)b)) ^ as_uint(__builtin_copysignf(3.0f, x));
    out[3] = as_uint(__builtin_floorf((int)a * 1e-6f));
}

KERNEL(odd_widths)
{
    _BitInt(5) small = a;
    unsigned _BitInt(24) sum = b;
    _BitInt(40) large = upsample(a, b);
    for (uint i = 0; i < (a & 7); i++) {
        sum = sum * (unsigned _BitInt(24))in[i] + (unsigned _BitInt(24))small;
        large = large / (_BitInt(40))3 ^ large >> 9;
        small = small < (_BitInt(5))in[i] ? small : (_BitInt(5))(small ^ (_BitInt(5))in[i]);
    }
    out[0] = small + sum % (unsigned _BitInt(24))(a | 1);
    out[1] = large >> 12;
    out[2] = as_uint((float)large) + (sum > (unsigned _BitInt(24))a);
    typedef uint one __attribute__((ext_vector_type(1)));
    typedef ushort six __attribute__((ext_vector_type(6)));
    one lone = __builtin_astype(as_uchar4(a), one) * (one)b;
    six some = {a, b, a >> 16, b >> 16, 1, 2};
    for (uint i = 0; i < (b & 3); i++)
        some = some * __builtin_shufflevector(some, some, 1, 2, 3, 4, 5, 0);
    out[3] = lone.x + some.s0 + some.s5;
}

KERNEL(block_moves)
{
    uchar bytes[32];
    __builtin_memset(bytes, a, 32);
    __builtin_memset(bytes + 2, 7, b & 7);
    __builtin_memcpy(bytes + 12, in + 2, a & 15);
    __builtin_memmove(bytes + (a & 7), bytes + (b & 7), 20);
    __builtin_memcpy(out, bytes + 4, 16);
}

KERNEL(reread_at_other_types)
{
    uint8 v = vload8(1, in) * a;
    ulong4 kept[1];
    *(uint8 *)kept = v;
    *(global uint4 *)out = v.lo;
    ulong middle = *(global ulong *)(out + 2);
    uchar3 bytes = *(global uchar3 *)(out + 1);
    float2 pair = *(global float2 *)out;
    ushort8 shorts = ((ushort8 *)kept)[1];
    uint3 three = *(uint3 *)kept;
    out[0] = (middle >> 20) + bytes.z + as_uint(pair.y) + shorts.s3 + three.z;
    out[1] = middle + bytes.x + as_uint(pair.x);
}
