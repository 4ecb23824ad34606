/* Measures the error of the maths built-ins against the C library's long double functions.
 *
 *   builtins-maths sample COUNT [NAME...]   special values and COUNT random arguments
 *   builtins-maths sweep STRIDE [NAME...]   every STRIDE-th float, for one-argument functions
 */
#include "tests/builtins/maths_functions.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH = 1 << 15
};

/* Each is also tried negated. */
static const double specials[] = {0,
                                  0.25,
                                  0.5,
                                  1,
                                  1.5,
                                  2,
                                  2.5,
                                  3,
                                  4,
                                  10,
                                  27,
                                  35.04,
                                  38.5,
                                  45,
                                  87.5,
                                  88.7228,
                                  89.4,
                                  103.9,
                                  126,
                                  127,
                                  128,
                                  149,
                                  150,
                                  171.6,
                                  709.78,
                                  710.4,
                                  745.1,
                                  1023,
                                  1024,
                                  1074,
                                  1075,
                                  M_PI_4,
                                  M_PI_2,
                                  M_PI,
                                  1 - 0x1p-24,
                                  1 + 0x1p-23,
                                  1 - 0x1p-53,
                                  1 + 0x1p-52,
                                  0.5 - 0x1p-25,
                                  0.5 - 0x1p-54,
                                  0x1p18,
                                  0x1p23 + 1,
                                  0x1p24,
                                  0x1p31,
                                  0x1p52 + 1,
                                  0x1p64,
                                  1e22,
                                  0x1.f9cbe2p7,
                                  0x1.6ac5b262ca1ffp+849,
                                  FLT_TRUE_MIN,
                                  3 * FLT_TRUE_MIN,
                                  FLT_MIN,
                                  FLT_MAX,
                                  DBL_TRUE_MIN,
                                  DBL_MIN,
                                  DBL_MAX,
                                  INFINITY,
                                  NAN};

struct batch {
    const struct format *format;
    unsigned count;
    struct arguments arguments[BATCH];
    double results[BATCH];
};

struct worst {
    double error, result;
    struct arguments arguments;
};

struct run {
    struct harness harness;
    LIST(const struct maths_function *) functions;
    struct worst *worst; /* for each function */
    struct batch batch;
};

static double from_float_bits(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

static double random_argument(const struct format *format)
{
    static const double ranges[] = {1, 2, 4, 12, 40, 160, 1100, 3e5};
    double range = ranges[random_bits() % COUNT_OF(ranges)], sign = random_bits() % 4 ? 1 : -1;
    switch (random_bits() % 10) {
    case 0:
    case 1:
        return sign * exp2(random_between(format->least_exponent - format->precision,
                                          format->greatest_exponent + 1));
    case 2:
        return sign * exp2(random_between(-32, 32));
    case 3:
        return sign + random_between(-1, 1) * exp2(random_between(-format->precision, 0));
    case 4:
        return sign * (double)(rintl(exp2(random_between(0, 32))) * M_PI_2l);
    case 5:
        return rint(random_between(-range, range)) / 2;
    default:
        return random_between(-range, range);
    }
}

static struct arguments random_arguments(const struct format *format)
{
    struct arguments a = {0};
    a.x = random_argument(format);
    a.y = random_argument(format);
    a.z = random_bits() % 2 ? random_argument(format) : -a.x * a.y;
    /* Powers are least accurate where the result is nearly out of range. */
    if (random_bits() % 4 == 0)
        a.y = random_between(-1.1, 1.1) * format->greatest_exponent / log2(fabs(a.x));
    a.n = a.y;
    return a;
}

static long double reference(const struct maths_function *function, struct arguments a,
                             const struct format *format)
{
    if (function->unary)
        return function->unary(a.x);
    return function->binary ? function->binary(a.x, a.y) : function->general(a, format);
}

static bool is_moderate(long double value, double limit)
{
    return fabsl(value) > 1 / limit && fabsl(value) < limit;
}

static bool is_edge(long double value)
{
    return value == 0 || isinf(value);
}

/* In ulps. Infinite for a wrong special value. */
static double error_of(const struct maths_function *function, const struct format *format,
                       struct arguments a, double result)
{
    long double exact = reference(function, a, format);
    bool edge = is_edge(a.x) || (function->binary && is_edge(a.y)) || is_edge(exact);
    if ((function->flags & ORDINARY) &&
        (edge || !is_moderate(a.x, 100) || !is_moderate(exact, 1e3)))
        return 0;
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (edge && exact == (float)exact && (is_edge(exact) || !(function->flags & LOOSE_EDGES))) {
        bool sign_right = !signbit(exact) == !signbit(result) || (function->flags & ANY_ZERO);
        return result == exact && sign_right ? 0 : INFINITY;
    }
    /* Infinity counts as the first power of two that is out of range. */
    long double limit = ldexpl(1, format->greatest_exponent + 1);
    long double distance =
        fabsl(fmaxl(fminl(result, limit), -limit) - fmaxl(fminl(exact, limit), -limit));
    long double size = fminl(fabsl(exact), limit * 0.75L);
    return (double)(distance /
                    format_ulp(format, function->flags & NEAR_ZEROS ? fmaxl(size, 1) : size));
}

static void check_batch(struct run *run)
{
    struct batch *batch = &run->batch;
    for (unsigned f = 0; f < run->functions.count && batch->count > 0; f++) {
        char name[32];
        (void)snprintf(name, sizeof(name), "test%u", f);
        harness_run(&run->harness, name, batch->count, 0,
                    (struct array){batch->arguments, sizeof(batch->arguments)},
                    (struct array){batch->results, sizeof(batch->results)});
        for (unsigned i = 0; i < batch->count; i++) {
            double error = error_of(run->functions.items[f], batch->format, batch->arguments[i],
                                    batch->results[i]);
            if (error > run->worst[f].error)
                run->worst[f] = (struct worst){error, batch->results[i], batch->arguments[i]};
        }
    }
    batch->count = 0;
}

/* GCC 12's vectoriser drops a plain pair of casts. */
static double to_float(double x)
{
    volatile float rounded = (float)x;
    return rounded;
}

static void add(struct run *run, struct arguments a)
{
    if (run->batch.format == &float_format)
        a = (struct arguments){to_float(a.x), to_float(a.y), to_float(a.z), a.n};
    a.n = trunc(fmin(fmax(a.n, INT_MIN), INT_MAX));
    run->batch.arguments[run->batch.count++] = a;
    if (run->batch.count == BATCH)
        check_batch(run);
}

static double special(size_t index)
{
    return specials[index / 2 % COUNT_OF(specials)] * (index % 2 ? -1 : 1);
}

static void add_samples(struct run *run, uint64_t count)
{
    for (size_t i = 0; i < 2 * COUNT_OF(specials); i++) {
        for (size_t j = 0; j < 2 * COUNT_OF(specials); j++)
            add(run, (struct arguments){special(i), special(j), special(i + 3 * j), special(j)});
    }
    for (uint64_t i = 0; i < count; i++)
        add(run, random_arguments(run->batch.format));
}

static void add_sweep(struct run *run, uint64_t stride)
{
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride)
        add(run, (struct arguments){.x = from_float_bits((uint32_t)bits)});
    /* A stride would miss these, where range reduction cancels the most bits. */
    for (int k = 1; k < 1 << 18; k++)
        add(run, (struct arguments){.x = k * M_PI_2});
}

static struct text make_source(const struct run *run)
{
    const char *type = run->batch.format->name;
    struct text source = {0};
    text_format(&source, "typedef %s real;\ntypedef %s2 real2;\n#define as_real_bits as_%s\n", type,
                type, run->batch.format == &float_format ? "uint" : "ulong");
    for (unsigned f = 0; f < run->functions.count; f++) {
        const struct maths_function *function = run->functions.items[f];
        text_format(&source,
                    "kernel void test%u(global const double4 *in, global double *out) {\n"
                    "    size_t i = get_global_id(0);\n"
                    "    real x = in[i].x, y = in[i].y, z = in[i].z, t;\n"
                    "    int n = in[i].w, q;\n"
                    "    out[i] = ",
                    f);
        if (function->expression)
            text_format(&source, "%s;\n}\n", function->expression);
        else
            text_format(&source, "%s(%s);\n}\n", function->name, function->unary ? "x" : "x, y");
    }
    return source;
}

/* Returns whether every function kept within its bound. */
static bool report(const struct run *run)
{
    bool passed = true;
    for (unsigned f = 0; f < run->functions.count; f++) {
        const struct maths_function *function = run->functions.items[f];
        const struct worst *worst = &run->worst[f];
        bool within = worst->error <= function->ulps;
        printf("%-4s %-6s %-16s %8.3f ulp of %-5g", within ? "ok" : "FAIL", run->batch.format->name,
               function->name, worst->error, function->ulps);
        if (!within)
            printf(" x=%a y=%a z=%a n=%.0f: got %a, expected %a", worst->arguments.x,
                   worst->arguments.y, worst->arguments.z, worst->arguments.n, worst->result,
                   (double)reference(function, worst->arguments, run->batch.format));
        printf("\n");
        passed &= within;
    }
    return passed;
}

/* `names` ends with NULL. An empty list names every function. */
static bool is_named(const char *name, char **names)
{
    bool named = !*names;
    for (; *names; names++)
        named |= strcmp(*names, name) == 0;
    return named;
}

static bool check_format(const struct format *format, bool sweep, uint64_t amount, char **names)
{
    struct arena arena = {0};
    struct run *run = ARENA_NEW(&arena, struct run, 1);
    run->batch.format = format;
    run->worst = ARENA_NEW(&arena, struct worst, maths_function_count);
    for (unsigned f = 0; f < maths_function_count; f++) {
        const struct maths_function *function = &maths_functions[f];
        if (is_named(function->name, names) && (!sweep || function->unary) &&
            (format == &float_format || !(function->flags & FLOAT_ONLY)))
            LIST_PUSH(&arena, run->functions, function);
    }
    if (run->functions.count == 0 && format == &float_format)
        host_fail("no function to check has such a name");

    struct text source = make_source(run);
    run->harness = harness_open(&source);
    (sweep ? add_sweep : add_samples)(run, amount);
    check_batch(run);
    bool passed = report(run);
    harness_close(&run->harness);
    arena_free(&arena);
    return passed;
}

int main(int argc, char **argv)
{
    uint64_t amount = argc >= 3 ? strtoul(argv[2], NULL, 10) : 0;
    bool sweep = amount > 0 && strcmp(argv[1], "sweep") == 0;
    if (amount == 0 || amount > UINT32_MAX || (!sweep && strcmp(argv[1], "sample") != 0))
        host_fail("usage: builtins-maths (sample COUNT | sweep STRIDE) [NAME...]");
    bool passed = check_format(&float_format, sweep, amount, argv + 3);
    if (!sweep)
        passed &= check_format(&double_format, sweep, amount, argv + 3);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
