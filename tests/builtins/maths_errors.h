/* Measuring and reporting the error of a maths built-in. */
#ifndef IOC_TESTS_BUILTINS_MATHS_ERRORS_H
#define IOC_TESTS_BUILTINS_MATHS_ERRORS_H

#include "tests/builtins/maths_functions.h"

typedef LIST(const struct maths_function *) maths_list;

struct worst {
    double error, result;
    struct arguments arguments;
};

/* Kernels test0, test1, ... that each evaluate one function. `head` has their parameters, and
 * declares the arguments and the index i. */
struct text maths_source(maths_list functions, const struct format *format, const char *head);
void maths_run(const struct harness *harness, unsigned function, size_t items, struct array input,
               struct array output);

/* Some functions promise nothing for extreme arguments. */
bool maths_is_judged(const struct maths_function *function, struct arguments a);
long double maths_reference(const struct maths_function *function, const struct format *format,
                            struct arguments a);

/* Updates `worst` if `result` is further from `exact`. */
void maths_measure(const struct maths_function *function, const struct format *format,
                   struct arguments a, long double exact, double result, struct worst *worst);

/* Prints a line for each function, and returns whether all kept within their bounds. */
bool maths_report(maths_list functions, const struct format *format, const struct worst *worst);

/* Checks float functions of one argument on every `stride`th float. */
bool maths_sweep(maths_list functions, uint64_t stride);

#endif
