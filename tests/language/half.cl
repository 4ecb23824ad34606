#include "check.h"

/* A value that the compiler cannot know. */
#define H(bits) as_half((ushort)((bits) + (id >> 20)))
#define F(value) ((value) + (id >> 20))
#define SAME(value, bits) CHECK(as_ushort((half)(value)) == (bits))

TEST(arithmetic)
{
    START;
    half x = id, one = H(0x3c00), least = H(1);
    CHECK(x * x == (half)(id * id) && (int)(x + one) == id + 1 && -x < one);
    SAME(one / (one + one + one), 0x3555);
    SAME(one + H(0x1000), 0x3c00); /* a tie, which goes to even */
    SAME(H(0x3c01) + H(0x1000), 0x3c02);
    SAME(least + least, 2);
    SAME(H(0x7bff) + H(0x4c00), 0x7c00);
    half4 v = (half4)(x, one, least, -one) * (half)2;
    CHECK(all(v == (half4)(2 * id, 2, H(2), -2)));
    CHECK(all(isnan((half2)(H(0x7e00), x)) == (short2)(-1, 0)));
    CHECK(isnormal(H(0x400)) && !isnormal(H(0x3ff)) && signbit(H(0x8000)) && isinf(H(0xfc00)));
}

TEST(conversions)
{
    START;
    /* Through float, this would be rounded onto the tie and then down. */
    SAME(F(1 + 0x1p-11 + 0x1p-40), 0x3c01);
    SAME(convert_half(F(1 + 0x1p-11 + 0x1p-40)), 0x3c01);
    SAME(convert_half_rtp(F(1 + 0x1p-20f)), 0x3c01);
    SAME(convert_half_rtn(F(-0x1p-30f)), 0x8001);
    SAME(convert_half_rtz(F(1e9f)), 0x7bff);
    SAME(convert_half(F(65520)), 0x7c00);
    SAME(convert_half_rtz(F(ULONG_MAX)), 0x7bff);
    SAME(convert_half_rtp(F(2049)), 0x6801);
    CHECK(convert_int_rte(H(0x4100)) == 2 && convert_int_rtp(H(0x4100)) == 3);
    CHECK(all(convert_char3_sat((half3)(H(0x7bff), H(0xfc00), H(0x7e00))) == (char3)(127, -128, 0)));
    CHECK((double)H(1) == 0x1p-24 && (long)H(0xfbff) == -65504);
}

TEST(built_ins)
{
    START;
    half one = H(0x3c00), whole;
    SAME(exp(one), 0x4170);
    SAME(sqrt(one + one), 0x3da8);
    SAME(nextafter(H(0), -one), 0x8001);
    SAME(nextafter(H(0x7c00), one), 0x7bff);
    SAME(fract(H(0x8001), &whole), 0x3bff);
    CHECK(whole == -1);
    /* The product is a tie, which only the least addend breaks. */
    SAME(fma(H(0x3c03), H(0x5a00), H(1)), 0x5a05);
    CHECK(length((half2)(H(0x7800), 0)) == 32768 && dot((half4)one, (half4)id) == 4 * id);
    global half *own = (global half *)(scratch + id);
    vstore3(clamp((half3)(-1, id, 99), (half)0, (half)64), 0, own);
    CHECK(all(vload3(0, own) == (half3)(0, id, 64)));
    CHECK(all(shuffle(vload2(0, own), (ushort2)(1, 0)) == (half2)(id, 0)));
}
