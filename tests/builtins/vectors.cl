/* Self-checking kernels, run by vectors.c in one work-group. in[i] is i, which keeps the compiler
 * from folding the checks. A failed check leaves its line number in out[0]. */
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    out[0] = __LINE__
#define SAME(a, b) EXPECT(all((a) == (b)))
#define TEST(name) kernel void name(global const int *in, global int *out)

TEST(elementwise)
{
    int i = in[get_local_id(0)];
    float4 v = (float4)(i, -1.25f, 2.5f, 300);
    SAME(max(v, 0.0f), (float4)(i, 0, 2.5f, 300));
    SAME(step(2.5f, v.yzw), (float3)(0, 1, 1));
    SAME(mix(v, v + 2, 0.5f), v + 1);
    SAME(smoothstep(0.0f, 5.0f, v.yzw), (float3)(0, 0.5f, 1));
    SAME(clamp((short8)(i + 9), (short)1, (short)5), (short8)5);
    SAME(ldexp(v, (int4)(1, 2, 3, 0)), v * (float4)(2, 4, 8, 1));
    SAME(convert_uchar4_sat_rtp(v), (uchar4)(i, 0, 3, 255));
    SAME(convert_double16((long16)(-i)), (double16)(-i));
    SAME(upsample((char2)(-1, 1), (uchar2)(i, 2)), (short2)(i - 256, 258));
    SAME(abs((int3)(-i, INT_MIN, 3)), (uint3)(i, 1u << 31, 3));

    int4 exponents;
    SAME(frexp(convert_double4(v), &exponents).yz, (double2)(-0.625, 0.625));
    SAME(exponents.yzw, (int3)(1, 2, 9));
    local double3 wholes[64];
    SAME(modf(convert_double3(v.xyz), &wholes[i]), (double3)(0, -0.25, 0.5));
    SAME(wholes[i], (double3)(i, -1, 2));
    global int2 *quotients = (global int2 *)out + 1 + i;
    SAME(remquo(v.zw, (float2)(1, -7), quotients), (float2)(0.5f, -1));
    SAME(*quotients, (int2)(2, -43));
}

TEST(relational)
{
    int i = in[get_local_id(0)];
    float4 v = (float4)(i + 1, -0.0f, INFINITY, NAN), one = 1;
    SAME(isequal(v, v), (int4)(-1, -1, -1, 0));
    SAME(isnotequal(v, v), (int4)(0, 0, 0, -1));
    SAME(isgreater(v, one - 1), (int4)(-1, 0, -1, 0));
    SAME(isgreaterequal(v, one), (int4)(-1, 0, -1, 0));
    SAME(isless(v, one), (int4)(0, -1, 0, 0));
    SAME(islessequal(v, one - 1), (int4)(0, -1, 0, 0));
    SAME(islessgreater(v, one - 1), (int4)(-1, 0, -1, 0));
    SAME(isordered(v, one), (int4)(-1, -1, -1, 0));
    SAME(isunordered(one, v), isnan(v));
    SAME(isfinite(v), (int4)(-1, -1, 0, 0));
    SAME(isnormal(v), (int4)(-1, 0, 0, 0));
    SAME(isinf(convert_double4(v)), (long4)(0, 0, -1, 0));
    SAME(signbit(v.xyz), (int3)(0, -1, 0));
    EXPECT(isfinite(v.x) == 1 && signbit(-v.x) == 1 && isnan(v.x) == 0);

    /* A scalar is chosen by any bit, and a vector's element by the top one. */
    EXPECT(select(5, 6, i + 1) == 6);
    SAME(select((int2)5, (int2)6, (uint2)(i + 1, 1u << 31)), (int2)(5, 6));
    EXPECT(any((char3)(i, 1, -1)) && !any((long2)(i, 1)) && !all((short4)(-1, -1, -1, i)));
    EXPECT(bitselect(v.x, -1.0f, -0.0f) == -v.x);
    int4 low = (int4)(0, 1, 2, 3);
    SAME(shuffle(low, (uint2)(i, 7)), (int2)(i & 3, 3));
    SAME(shuffle2(low, low + 4, (uint2)(i, 13)), (int2)(i & 7, 5));
}

TEST(geometric)
{
    float s = in[get_local_id(0)] + 1;
    float4 a = (float4)(1, 2, 2, 4) * s, b = (float4)(3, 1, -2, 5);
    EXPECT(dot(a, b) == 21 * s && dot(a.xyz, b.xyz) == s);
    SAME(cross(a, b), (float4)(-6, 8, -5, 0) * s);
    EXPECT(length(a) == 5 * s && distance(a.xyz + b.xyz, b.xyz) == 3 * s);
    EXPECT(length(a * 0x1p100f) == 0x5p100f * s && length(a * 0x1p-140f) == 0x5p-140f * s);
    EXPECT(fabs(fast_length(a) - 5 * s) < 0.01f * s && fabs(fast_normalize(a).w - 0.8f) < 0.001f);
    SAME(fast_normalize(a * 0), (float4)0);
    EXPECT(normalize(-s) == -1);
}

TEST(loads_and_stores)
{
    int i = get_local_id(0);
    SAME(vload3(i, in + 1), 3 * i + (int3)(1, 2, 3));
    EXPECT(vload16(i, in + 3).sf == 16 * i + 18);

    global short *own = (global short *)(out + 4 + 8 * i);
    vstore8((short8)7, 0, own + 1);
    vstore3((short3)(1, 2, i), 1, own);
    SAME(vload8(0, own), (short8)(0, 7, 7, 1, 2, i, 7, 7));
    vstorea_half3_rtz((float3)(1, -2, 1e9f), 1, (global half *)own);
    SAME(vload8(0, own), (short8)(0, 7, 7, 1, 0x3c00, (short)0xc000, 0x7bff, 7));
    SAME(vloada_half3(1, (global half *)own), (float3)(1, -2, 65504));
    SAME(vload_half2(2, (global half *)own), (float2)(1, -2));
}

TEST(copies)
{
    local int tile[100];
    local int3 triples[3];
    event_t event = async_work_group_strided_copy(tile, in + 1, 100, 3, 0);
    event = async_work_group_copy(triples, (global const int3 *)in, 3, event);
    prefetch(in, 100);
    wait_group_events(1, &event);
    int i = 99 - get_local_id(0);
    EXPECT(tile[i] == 3 * i + 1 && triples[2].z == 10);

    event = async_work_group_strided_copy(out + 1, tile, 99, 2, 0);
    wait_group_events(1, &event);
    EXPECT(out[1 + 2 * i] == (i < 99 ? 3 * i + 1 : 0) && out[2 * i] == 0);
}

TEST(atomics)
{
    int i = get_local_id(0), n = get_local_size(0);
    global long *wide = (global long *)(out + 16);
    local uint shared[2];
    if (i < 2)
        shared[i] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[32 + atomic_inc(out + 1)] = 1;
    atomic_sub(out + 2, i);
    atomic_min(out + 3, -i);
    atomic_or(out + 4, 1 << i % 8);
    atomic_xor(out + 5, 4);
    atom_add(out + 7, atomic_cmpxchg(out + 6, 0, i + 1) == 0);
    atom_dec(out + 8);
    atomic_xchg((global float *)out + 9, 1.0f);
    atomic_max(shared, (uint)-i);
    atomic_and(shared + 1, i);
    atom_add(wide, 1L << 32);
    atom_max(wide + 1, (long)i << 40);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    EXPECT(out[1] == n && out[32 + i] == 1 && out[2] == -n * (n - 1) / 2 && out[3] == 1 - n);
    EXPECT(out[4] == 255 && out[5] == n % 2 * 4 && out[7] == 1 && out[8] == -n);
    EXPECT(out[9] == as_int(1.0f) && shared[0] == UINT_MAX && shared[1] == 0);
    EXPECT(wide[0] == (long)n << 32 && wide[1] == (n - 1L) << 40);
}
