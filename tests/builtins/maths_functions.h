/* The maths built-ins, with their error bounds and references. */
#ifndef IOC_TESTS_BUILTINS_MATHS_FUNCTIONS_H
#define IOC_TESTS_BUILTINS_MATHS_FUNCTIONS_H

#include "tests/builtins/harness.h"

struct arguments {
    double x, y, z, n;
};

enum {
    FLOAT_ONLY = 1,
    ANY_ZERO = 2,     /* the sign of a zero is free */
    ORDINARY = 4,     /* only for arguments and results of moderate size */
    NEAR_ZEROS = 8,   /* the error is measured as if results were at least 1 */
    LOOSE_EDGES = 16, /* a zero or infinite argument need not give an exact result */
    ONLY_X = 32       /* a `general` function of one argument */
};

struct maths_function {
    const char *name;
    double ulps;
    /* One of these three is set. */
    long double (*unary)(long double x);
    long double (*binary)(long double x, long double y);
    long double (*general)(struct arguments arguments, const struct format *format);
    /* OpenCL C over x, y, z and the int n, with the variables `real t` and `int q`. By default,
     * a call of `name`. */
    const char *expression;
    unsigned flags;
};

extern const struct maths_function maths_functions[];
extern const unsigned maths_function_count;

#endif
