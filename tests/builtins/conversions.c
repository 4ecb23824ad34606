/* Checks every scalar conversion, and half-precision storage, against long double, which holds
 * each value of each type exactly. */
#include "tests/builtins/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 1 << 12,
    MAX_CONVERSIONS = 96,
    HALF_COUNT = 1 << 16
};

static const struct type {
    const char *name;
    int bits;
    bool is_signed;
    const struct format *format; /* NULL for an integer */
} types[] = {
    {"char", 8, true, NULL},
    {"uchar", 8, false, NULL},
    {"short", 16, true, NULL},
    {"ushort", 16, false, NULL},
    {"int", 32, true, NULL},
    {"uint", 32, false, NULL},
    {"long", 64, true, NULL},
    {"ulong", 64, false, NULL},
    {"float", 32, true, &float_format},
    {"double", 64, true, &double_format},
    {"half", 16, true, &half_format},
};

static const struct mode {
    const char *suffix;
    long double (*round)(long double x); /* NULL for the default of the result's type */
} modes[] = {{"", NULL}, {"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

struct conversion {
    const struct type *from, *to;
    const struct mode *mode;
    bool saturate;
};

/* Returns how many it put in `list`. */
static unsigned list_conversions(const struct type *from, struct conversion *list)
{
    unsigned count = 0;
    for (const struct type *to = types; to < types + COUNT_OF(types); to++) {
        if (to->format == &half_format && !from->format)
            continue;
        for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
            list[count++] = (struct conversion){from, to, mode, false};
            if (!to->format)
                list[count++] = (struct conversion){from, to, mode, true};
        }
    }
    return count;
}

/* The value that the low bits of `bits` stand for. */
static long double decode(const struct type *type, uint64_t bits)
{
    bool negative = type->is_signed && (bits >> (type->bits - 1) & 1);
    bits &= UINT64_MAX >> (64 - type->bits + type->is_signed);
    if (!type->format)
        return (long double)bits - (negative ? ldexpl(1, type->bits - 1) : 0);

    int fraction_bits = type->format->precision - 1, bias = type->format->greatest_exponent;
    int field = (int)(bits >> fraction_bits);
    long double fraction = ldexpl(bits & ((1ULL << fraction_bits) - 1), -fraction_bits);
    long double size = field ? ldexpl(1 + fraction, field - bias) : ldexpl(fraction, 1 - bias);
    if (field > 2 * bias)
        size = fraction == 0 ? INFINITY : NAN;
    return negative ? -size : size;
}

static long double to_real(const struct format *format, const struct mode *mode, long double x)
{
    if (!isfinite(x))
        return x;
    long double (*round)(long double) = mode->round ? mode->round : rintl;
    long double ulp = format_ulp(format, x), result = round(x / ulp) * ulp;
    long double limit = ldexpl(1, format->greatest_exponent + 1);
    if (fabsl(result) < limit)
        return result;
    bool rounds_inward = round(copysignl(0.75L, x)) == 0;
    return copysignl(rounds_inward ? limit - format_ulp(format, limit / 2) : INFINITY, x);
}

static bool is_right(struct conversion conversion, uint64_t input, uint64_t output)
{
    const struct type *to = conversion.to;
    long double x = decode(conversion.from, input), result = decode(to, output);
    if (to->format) {
        long double expected = to_real(to->format, conversion.mode, x);
        return isnan(x) ? isnan(result) : result == expected && !signbit(result) == !signbit(x);
    }
    x = conversion.mode->round ? conversion.mode->round(x) : truncl(x);
    long double span = ldexpl(1, to->bits), low = to->is_signed ? -span / 2 : 0;
    long double bounded = isnan(x) ? 0 : fminl(fmaxl(x, low), low + span - 1);
    if (conversion.saturate)
        return result == bounded;
    if (conversion.from->format)
        return result == x || bounded != x; /* out of range, any result will do */
    return result == decode(to, x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x);
}

static const char *as_bits(const struct type *type)
{
    if (!type->format)
        return "";
    return type->bits == 32 ? "as_uint" : "as_ulong";
}

static void write_kernel(struct text *source, const struct type *from)
{
    text_format(source,
                "kernel void test_%s(global const ulong *in, global ulong *out) {\n"
                "    size_t i = get_global_id(0);\n",
                from->name);
    if (from->format == &half_format) {
        text_format(source, "    out[i] = as_uint(vload_half(0, (global half *)&in[i]));\n}\n");
        return;
    }
    text_format(source, "    %s x = *(global const %s *)&in[i];\n", from->name, from->name);
    struct conversion list[MAX_CONVERSIONS];
    for (unsigned c = 0, count = list_conversions(from, list); c < count; c++) {
        const char *to = list[c].to->name, *suffix = list[c].mode->suffix;
        if (list[c].to->format == &half_format)
            text_format(source, "    vstore_half%s(x, 0, (global half *)&out[%u + i]);\n", suffix,
                        c * COUNT);
        else
            text_format(source, "    out[%u + i] = %s(convert_%s%s%s(x));\n", c * COUNT,
                        as_bits(list[c].to), to, list[c].saturate ? "_sat" : "", suffix);
    }
    text_format(source, "}\n");
}

/* Long runs of equal bits make ties, near ties and the ends of ranges likely. */
static uint64_t random_input(const struct type *type)
{
    uint64_t bits = random_bits() << random_bits() % 64;
    bits = random_bits() % 4 ? bits >> random_bits() % 64 : 0;
    bits = random_bits() % 2 ? bits : ~bits;
    if (!type->format)
        return bits ^ (random_bits() % 2) << (type->bits - 1);

    static const int exponents[] = {-150, -127, -25, -15, -1,  7,    15,
                                    23,   31,   52,  63,  127, 1023, -1022};
    int bias = type->format->greatest_exponent, fraction_bits = type->format->precision - 1;
    int exponent = exponents[random_bits() % COUNT_OF(exponents)] + (int)(random_bits() % 3) - 1;
    if (random_bits() % 2)
        exponent = (int)random_between(-30, 66);
    uint64_t field = (uint64_t)fmin(fmax(exponent + bias, 0), 2 * bias + 1);
    return (random_bits() % 2) << (type->bits - 1) | field << fraction_bits |
           bits >> (64 - fraction_bits);
}

static bool check_all(struct conversion conversion, const uint64_t *in, const uint64_t *out,
                      unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!is_right(conversion, in[i], out[i])) {
            printf("FAIL %s to %s%s%s: %La gave %La\n", conversion.from->name, conversion.to->name,
                   conversion.saturate ? "_sat" : "", conversion.mode->suffix,
                   decode(conversion.from, in[i]), decode(conversion.to, out[i]));
            return false;
        }
    }
    return true;
}

static bool check_source(const struct harness *harness, const struct type *from)
{
    static const struct type float_type = {"float", 32, true, &float_format};
    static uint64_t in[HALF_COUNT], out[MAX_CONVERSIONS * COUNT];
    bool half = from->format == &half_format;
    unsigned count = half ? HALF_COUNT : COUNT;
    for (unsigned i = 0; i < count; i++)
        in[i] = half ? i : random_input(from);
    char name[32];
    (void)snprintf(name, sizeof(name), "test_%s", from->name);
    harness_run(harness, name, count, 0, (struct array){in, sizeof(in)},
                (struct array){out, sizeof(out)});
    if (half)
        return check_all((struct conversion){from, &float_type, modes, false}, in, out, count);

    bool passed = true;
    struct conversion list[MAX_CONVERSIONS];
    for (size_t c = 0, total = list_conversions(from, list); c < total; c++)
        passed &= check_all(list[c], in, out + c * COUNT, count);
    return passed;
}

int main(void)
{
    struct text source = {0};
    for (size_t t = 0; t < COUNT_OF(types); t++)
        write_kernel(&source, &types[t]);
    struct harness harness = harness_open(&source);
    bool passed = true;
    for (size_t t = 0; t < COUNT_OF(types); t++)
        passed &= check_source(&harness, &types[t]);
    harness_close(&harness);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
