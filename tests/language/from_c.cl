/* What code brings with it from C: wide literals, `_Complex`, and `asm` to restrain the optimiser. */
#include "check.h"

typedef unsigned long long u64;

struct state {
    char tag;
    u64 word;
};

constant struct state seeds[] = {{1, 0x9e3779b97f4a7c15ULL}, {2, ~0ULL}};

static u64 next(struct state *s)
{
    return s->word = (ulong)(s->word * 6364136223846793005ULL + 1);
}

TEST(wide_literals)
{
    START;
    ulong ones = scratch[id] | ~scratch[id];
    CHECK(sizeof(1ULL) == 16 && sizeof(1.5L) == 16);
    CHECK((ulong)(1ULL << id) == 1UL << id && (ones * 3ULL) >> 63 == 5);
    CHECK((ones + 1ULL) % 1000000007 == 582344008);
    CHECK(64.0f / (1ULL << id) == ldexp(64.0f, -id));
    CHECK((int)(id * 1.5L) == id + id / 2 && (ulong)(ones * 0.5L) == ones / 2);
    struct state s = seeds[id & 1];
    ulong word = s.word;
    CHECK(s.tag == 1 + (id & 1) && next(&s) == word * 6364136223846793005UL + 1);
    local int aligned[4] __attribute__((aligned(16)));
    int4 v = (int4)(1, 2, 3, 4);
    CHECK(((u64)aligned & 15) == 0 && v[id & 3ULL] == id % 4 + 1 && failed + (id + 0LL) == &failed[id]);
    switch (id * (1LL << 64)) {
    case 1LL << 65:
        CHECK(id == 2);
        break;
    default:
        CHECK(id != 2);
    }
}

TEST(complex_numbers)
{
    START;
    _Complex float a = __builtin_complex((float)id, 1.0f), square = a * a, back = square / a;
    CHECK(__real__ square == id * id - 1 && __imag__ square == 2 * id);
    CHECK(fabs(__real__ back - id) < 0.001f && fabs(__imag__ back - 1) < 0.001f);
}

TEST(empty_asm)
{
    START;
    int a = id, b = 2 * id, c;
    float x = id;
    global ulong *p = scratch + id;
    *p = 5;
    __asm__ volatile("" ::: "memory");
    __asm("" : "+r"(a), "+r"(b), "+r"(x), "+r"(p));
    asm volatile("\n\t" : "=r"(c) : "0"(a + b), "r"(x) : "cc");
    asm("" : "+m"(*p), "+g"(b));
    CHECK(a == id && b == 2 * id && c == 3 * id && x == id && *p == 5);
    int asm = 3;
    CHECK(asm == 3);
}
