/* Measures the error of the maths built-ins against the C library's long double functions.
 *
 *   builtins-maths sample COUNT [NAME...]   special values and COUNT random arguments
 *   builtins-maths sweep STRIDE [NAME...]   every STRIDE-th float, for one-argument functions
 */
#include "tests/builtins/maths_errors.h"

#include <float.h>
#include <limits.h>
#include <math.h>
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

struct run {
    struct harness harness;
    maths_list functions;
    struct worst *worst; /* for each function */
    struct batch batch;
};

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

static void check_batch(struct run *run)
{
    struct batch *batch = &run->batch;
    for (unsigned f = 0; f < run->functions.count && batch->count > 0; f++) {
        const struct maths_function *function = run->functions.items[f];
        maths_run(&run->harness, f, batch->count,
                  (struct array){batch->arguments, sizeof(batch->arguments)},
                  (struct array){batch->results, sizeof(batch->results)});
        for (unsigned i = 0; i < batch->count; i++) {
            struct arguments a = batch->arguments[i];
            maths_measure(function, batch->format, a, maths_reference(function, batch->format, a),
                          batch->results[i], &run->worst[f]);
        }
    }
    batch->count = 0;
}

static void add(struct run *run, struct arguments a)
{
    const struct format *format = run->batch.format;
    a.x = (double)format_round(format, a.x);
    a.y = (double)format_round(format, a.y);
    a.z = (double)format_round(format, a.z);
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

/* `names` ends with NULL. An empty list names every function. */
static bool is_named(const char *name, char **names)
{
    bool named = !*names;
    for (; *names; names++)
        named |= strcmp(*names, name) == 0;
    return named;
}

static bool applies(const struct maths_function *function, const struct format *format, bool sweep)
{
    if (sweep)
        return function->unary || (function->flags & ONLY_X);
    return format == &float_format || !(function->flags & FLOAT_ONLY);
}

static maths_list choose(struct arena *arena, const struct format *format, bool sweep, char **names)
{
    maths_list functions = {0};
    for (unsigned f = 0; f < maths_function_count; f++)
        if (is_named(maths_functions[f].name, names) && applies(&maths_functions[f], format, sweep))
            LIST_PUSH(arena, functions, &maths_functions[f]);
    if (functions.count == 0 && format == &float_format && !sweep)
        host_fail("no function to check has such a name");
    return functions;
}

static bool sample(struct arena *arena, const struct format *format, uint64_t count, char **names)
{
    struct run *run = ARENA_NEW(arena, struct run, 1);
    run->batch.format = format;
    run->functions = choose(arena, format, false, names);
    run->worst = ARENA_NEW(arena, struct worst, maths_function_count);
    struct text source = maths_source(run->functions, format,
                                      "(global const double4 *in, global double *out) {\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    real x = in[i].x, y = in[i].y, z = in[i].z;\n"
                                      "    int n = in[i].w;\n");
    run->harness = harness_open(&source);
    add_samples(run, count);
    check_batch(run);
    harness_close(&run->harness);
    return maths_report(run->functions, format, run->worst);
}

int main(int argc, char **argv)
{
    uint64_t amount = argc >= 3 ? strtoul(argv[2], NULL, 10) : 0;
    bool sweep = amount > 0 && strcmp(argv[1], "sweep") == 0;
    if (amount == 0 || amount > UINT32_MAX || (!sweep && strcmp(argv[1], "sample") != 0))
        host_fail("usage: builtins-maths (sample COUNT | sweep STRIDE) [NAME...]");
    struct arena arena = {0};
    bool passed = true;
    if (sweep)
        passed = maths_sweep(choose(&arena, &float_format, true, argv + 3), amount);
    const struct format *formats[] = {&float_format, &double_format, &half_format};
    for (size_t i = 0; !sweep && i < COUNT_OF(formats); i++)
        passed &= sample(&arena, formats[i], amount, argv + 3);
    arena_free(&arena);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
