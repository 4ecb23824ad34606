/* What the tests that run built-ins on a device share. Any OpenCL failure ends the process. */
#ifndef IOC_TESTS_BUILTINS_HARNESS_H
#define IOC_TESTS_BUILTINS_HARNESS_H

#include "samples/host.h"
#include "support/arena.h"
#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>

struct harness {
    struct host host;
    cl_program program;
};

struct array {
    void *data;
    size_t size; /* in bytes */
};

/* Builds `source` for the first CPU device, and frees it. */
struct harness harness_open(struct text *source);
void harness_close(const struct harness *harness);

/* Runs a kernel that takes two buffers. A `group_size` of 0 leaves the choice to the runtime. */
void harness_run(const struct harness *harness, const char *kernel_name, size_t items,
                 size_t group_size, struct array input, struct array output);

/* The same sequence in every run. */
uint64_t random_bits(void);
double random_between(double low, double high);

/* A binary floating-point type. */
struct format {
    const char *name;
    int precision;
    int least_exponent, greatest_exponent; /* of normal numbers */
    const char *bits_type;
};
extern const struct format half_format, float_format, double_format;

/* The distance between numbers of `format` around a finite `value`. */
long double format_ulp(const struct format *format, long double value);

/* The nearest number of `format`, or an infinity. */
long double format_round(const struct format *format, long double value);

#endif
