/* Checks the integer built-ins against 128-bit arithmetic. */
#include "tests/builtins/harness.h"

#include <stdio.h>
#include <stdlib.h>

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

enum {
    COUNT = 1 << 14
};

static const struct type {
    const char *name;
    int bits;
    bool is_signed;
} types[] = {{"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
             {"int", 32, true}, {"uint", 32, false}, {"long", 64, true},  {"ulong", 64, false}};

enum function {
    ABS,
    ABS_DIFF,
    ADD_SAT,
    SUB_SAT,
    HADD,
    RHADD,
    MIN,
    MAX,
    CLAMP,
    CLZ,
    POPCOUNT,
    ROTATE,
    MUL_HI,
    MAD_HI,
    MAD_SAT,
    BITSELECT,
    SELECT,
    UPSAMPLE,
    MUL24,
    MAD24,
    FUNCTION_COUNT
};

static const char *const expressions[FUNCTION_COUNT] = {
    [ABS] = "abs(x)",
    [ABS_DIFF] = "abs_diff(x, y)",
    [ADD_SAT] = "add_sat(x, y)",
    [SUB_SAT] = "sub_sat(x, y)",
    [HADD] = "hadd(x, y)",
    [RHADD] = "rhadd(x, y)",
    [MIN] = "min(x, y)",
    [MAX] = "max(x, y)",
    [CLAMP] = "clamp(x, min(y, z), max(y, z))",
    [CLZ] = "clz(x)",
    [POPCOUNT] = "popcount(x)",
    [ROTATE] = "rotate(x, y)",
    [MUL_HI] = "mul_hi(x, y)",
    [MAD_HI] = "mad_hi(x, y, z)",
    [MAD_SAT] = "mad_sat(x, y, z)",
    [BITSELECT] = "bitselect(x, y, z)",
    [SELECT] = "select(x, y, z)",
    [UPSAMPLE] = "upsample(x, unsigned_y)",
    [MUL24] = "mul24(x >> 8, y >> 8)",
    [MAD24] = "mad24(x >> 8, y >> 8, z)",
};

static bool exists(enum function function, const struct type *type)
{
    if (function == MUL24 || function == MAD24)
        return type->bits == 32;
    return function != UPSAMPLE || type->bits < 64;
}

static wide smaller(wide x, wide y)
{
    return x < y ? x : y;
}
static wide larger(wide x, wide y)
{
    return x < y ? y : x;
}
static wide modulus(const struct type *type)
{
    return (wide)1 << type->bits;
}
static wide lowest(const struct type *type)
{
    return type->is_signed ? -modulus(type) / 2 : 0;
}

static wide wrap(const struct type *type, wide x)
{
    return ((x - lowest(type)) & (modulus(type) - 1)) + lowest(type);
}

static wide saturate(const struct type *type, wide x)
{
    return smaller(larger(x, lowest(type)), lowest(type) + modulus(type) - 1);
}

/* The product of two ulongs needs all 128 bits. */
static wide high_half(const struct type *type, wide x, wide y)
{
    return wrap(type, (wide)((unsigned_wide)x * (unsigned_wide)y >> type->bits));
}

static wide reference(enum function function, const struct type *type, wide x, wide y, wide z)
{
    wide mask = modulus(type) - 1;
    uint64_t bits = (uint64_t)(x & mask);
    switch (function) {
    case ABS:
        return larger(x, -x);
    case ABS_DIFF:
        return larger(x - y, y - x);
    case ADD_SAT:
        return saturate(type, x + y);
    case SUB_SAT:
        return saturate(type, x - y);
    case HADD:
        return (x + y) >> 1;
    case RHADD:
        return (x + y + 1) >> 1;
    case MIN:
        return smaller(x, y);
    case MAX:
        return larger(x, y);
    case CLAMP:
        return smaller(larger(x, smaller(y, z)), larger(y, z));
    case CLZ:
        return bits ? __builtin_clzll(bits) - 64 + type->bits : type->bits;
    case POPCOUNT:
        return __builtin_popcountll(bits);
    case ROTATE: {
        wide moved = (wide)bits << (y & (type->bits - 1));
        return wrap(type, moved | moved >> type->bits);
    }
    case MUL_HI:
        return high_half(type, x, y);
    case MAD_HI:
        return wrap(type, high_half(type, x, y) + z);
    case MAD_SAT:
        return !type->is_signed && high_half(type, x, y) ? mask : saturate(type, x * y + z);
    case BITSELECT:
        return (x & ~z) | (y & z);
    case SELECT:
        return z ? y : x;
    case UPSAMPLE:
        return x * modulus(type) + (y & mask);
    case MUL24:
        return wrap(type, (x >> 8) * (y >> 8));
    default:
        return wrap(type, (x >> 8) * (y >> 8) + z);
    }
}

static struct text make_source(void)
{
    struct text source = {0};
    for (const struct type *type = types; type < types + COUNT_OF(types); type++) {
        text_format(&source,
                    "kernel void test_%s(global const ulong *in, global ulong *out) {\n"
                    "    size_t i = get_global_id(0);\n"
                    "    %s x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];\n"
                    "    %s%s unsigned_y = y;\n",
                    type->name, type->name, type->is_signed ? "u" : "", type->name);
        for (enum function f = 0; f < FUNCTION_COUNT; f++) {
            if (exists(f, type))
                text_format(&source, "    out[%u + i] = %s;\n", f * COUNT, expressions[f]);
        }
        text_format(&source, "}\n");
    }
    return source;
}

/* Favours small numbers and those near a power of two. */
static uint64_t random_argument(const struct type *type)
{
    unsigned shift = random_bits() % (unsigned)type->bits;
    switch (random_bits() % 4) {
    case 0:
        return random_bits() % 5 - 2;
    case 1:
        return (1ULL << (type->bits - 1)) + random_bits() % 5 - 2;
    case 2:
        return (uint64_t)(wrap(type, random_bits()) >> shift);
    default:
        return random_bits();
    }
}

static bool check_type(const struct harness *harness, const struct type *type)
{
    static uint64_t in[COUNT][3], out[FUNCTION_COUNT][COUNT];
    for (unsigned i = 0; i < 3 * COUNT; i++)
        in[i / 3][i % 3] = random_argument(type);
    char name[32];
    (void)snprintf(name, sizeof(name), "test_%s", type->name);
    harness_run(harness, name, COUNT, 0, (struct array){in, sizeof(in)},
                (struct array){out, sizeof(out)});

    bool passed = true;
    for (enum function f = 0; f < FUNCTION_COUNT; f++) {
        for (unsigned i = 0; i < COUNT && exists(f, type); i++) {
            uint64_t expected = (uint64_t)reference(f, type, wrap(type, in[i][0]),
                                                    wrap(type, in[i][1]), wrap(type, in[i][2]));
            if (out[f][i] != expected) {
                printf("FAIL %s %s x=%#lx y=%#lx z=%#lx: got %#lx, expected %#lx\n", type->name,
                       expressions[f], in[i][0], in[i][1], in[i][2], out[f][i], expected);
                passed = false;
                break;
            }
        }
    }
    return passed;
}

int main(void)
{
    struct text source = make_source();
    struct harness harness = harness_open(&source);
    bool passed = true;
    for (size_t t = 0; t < COUNT_OF(types); t++)
        passed &= check_type(&harness, &types[t]);
    harness_close(&harness);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
