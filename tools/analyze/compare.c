#include "tools/analyze/compare.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_SHOWN = 10
};

struct differences {
    size_t count, first[MOST_SHOWN];
    long double largest; /* between finite numbers, those within the tolerance too */
};

/* Counts the representable values from zero, so that a difference is in units in the last place. */
static long double rank(const struct array *array, size_t number)
{
    const struct scalar *scalar = array->element.scalar;
    if (scalar->kind != SCALAR_FLOAT)
        return array_get(array, number);
    uint64_t bits = array_bits(array, number), sign = (uint64_t)1 << (8 * scalar->size - 1);
    return bits & sign ? -(long double)(bits - sign) : (long double)bits;
}

static bool matches(const struct array *got, const struct array *expected, size_t number,
                    struct tolerance tolerance, long double *largest)
{
    long double a = array_get(got, number), b = array_get(expected, number);
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    long double difference = fabsl(a - b);
    *largest = fmaxl(*largest, difference);
    return difference <= tolerance.absolute || difference <= tolerance.relative * fabsl(b) ||
           fabsl(rank(got, number) - rank(expected, number)) <= tolerance.ulps;
}

static struct differences find_differences(const struct array *got, const struct array *expected,
                                           struct tolerance tolerance)
{
    struct differences found = {0};
    if (memcmp(got->bytes, expected->bytes, array_bytes(got)) == 0)
        return found;
    for (size_t i = 0, count = array_numbers(got); i < count; i++) {
        if (matches(got, expected, i, tolerance, &found.largest))
            continue;
        if (found.count < MOST_SHOWN)
            found.first[found.count] = i;
        found.count++;
    }
    return found;
}

bool compare_quietly(const struct array *got, const struct array *expected,
                     struct tolerance tolerance)
{
    return !find_differences(got, expected, tolerance).count;
}

bool compare_aloud(const struct array *got, const struct array *expected,
                   struct tolerance tolerance, const char *name, const char *reference)
{
    struct differences found = find_differences(got, expected, tolerance);
    if (found.count)
        printf("%s differs from %s in %zu of %zu numbers", name, reference, found.count,
               array_numbers(got));
    else
        printf("%s matches %s", name, reference);
    if (found.largest)
        printf("; the largest difference is %Lg", found.largest);
    printf("\n");

    unsigned lanes = got->element.lanes;
    for (size_t i = 0; i < found.count && i < MOST_SHOWN; i++) {
        printf("  %s", name);
        array_print_place(got, found.first[i] / lanes);
        if (lanes > 1)
            printf(".s%zx", found.first[i] % lanes);
        printf(" is ");
        array_print_number(got, found.first[i]);
        printf(", expected ");
        array_print_number(expected, found.first[i]);
        printf("\n");
    }
    return !found.count;
}
