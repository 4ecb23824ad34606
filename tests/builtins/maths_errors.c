#include "tests/builtins/maths_errors.h"

#include <math.h>
#include <stdio.h>

struct text maths_source(maths_list functions, const struct format *format, const char *head)
{
    struct text source = {0};
    text_format(&source,
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                "typedef %s real;\ntypedef %s2 real2;\n#define as_real_bits as_%s\n",
                format->name, format->name, format->bits_type);
    for (unsigned f = 0; f < functions.count; f++) {
        const struct maths_function *function = functions.items[f];
        text_format(&source, "kernel void test%u%s    real t;\n    int q;\n    out[i] = ", f, head);
        if (function->expression)
            text_format(&source, "%s;\n}\n", function->expression);
        else
            text_format(&source, "%s(%s);\n}\n", function->name, function->unary ? "x" : "x, y");
    }
    return source;
}

void maths_run(const struct harness *harness, unsigned function, size_t items, struct array input,
               struct array output)
{
    char name[32];
    (void)snprintf(name, sizeof(name), "test%u", function);
    harness_run(harness, name, items, 0, input, output);
}

long double maths_reference(const struct maths_function *function, const struct format *format,
                            struct arguments a)
{
    if (function->unary)
        return function->unary(a.x);
    return function->binary ? function->binary(a.x, a.y) : function->general(a, format);
}

static bool is_moderate(double value, double limit)
{
    return fabs(value) > 1 / limit && fabs(value) < limit;
}

static bool is_edge(long double value)
{
    return value == 0 || isinf(value);
}

/* In ulps. Infinite for a wrong special value. */
static double error_of(const struct maths_function *function, const struct format *format,
                       struct arguments a, long double exact, double result)
{
    bool edge = is_edge(a.x) || (function->binary && is_edge(a.y)) || is_edge(exact);
    if ((function->flags & ORDINARY) && (edge || !is_moderate((double)exact, 1e3)))
        return 0;
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (edge && exact == format_round(format, exact) &&
        (is_edge(exact) || !(function->flags & LOOSE_EDGES))) {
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

bool maths_is_judged(const struct maths_function *function, struct arguments a)
{
    return !(function->flags & ORDINARY) || is_moderate(a.x, 100);
}

void maths_measure(const struct maths_function *function, const struct format *format,
                   struct arguments a, long double exact, double result, struct worst *worst)
{
    if (!maths_is_judged(function, a))
        return;
    double error = error_of(function, format, a, exact, result);
    if (error > worst->error)
        *worst = (struct worst){error, result, a};
}

bool maths_report(maths_list functions, const struct format *format, const struct worst *worst)
{
    bool passed = true;
    for (unsigned f = 0; f < functions.count; f++, worst++) {
        const struct maths_function *function = functions.items[f];
        /* One ulp is the least that cl_khr_fp16 allows a function that is not correctly rounded. */
        double bound = format == &half_format ? fmin(function->ulps, 1) : function->ulps;
        bool within = worst->error <= bound;
        printf("%-4s %-6s %-16s %8.3f ulp of %-5g", within ? "ok" : "FAIL", format->name,
               function->name, worst->error, bound);
        if (!within)
            printf(" x=%a y=%a z=%a n=%.0f: got %a, expected %a", worst->arguments.x,
                   worst->arguments.y, worst->arguments.z, worst->arguments.n, worst->result,
                   (double)maths_reference(function, format, worst->arguments));
        printf("\n");
        passed &= within;
    }
    return passed;
}
