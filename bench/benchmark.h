/* How the host launches and checks one kernel of bench/kernels. */
#ifndef IOC_BENCH_BENCHMARK_H
#define IOC_BENCH_BENCHMARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_ARGUMENTS = 8
};

enum element {
    U8,
    I32,
    U32,
    F32,
    F64
};

enum role {
    ROLE_END,
    ROLE_IN,
    ROLE_OUT,    /* starts as zeros */
    ROLE_IN_OUT, /* is restored before each launch */
    ROLE_SCALAR,
    ROLE_LOCAL
};

struct argument {
    enum role role;
    enum element element;
    size_t count;
    double low, high;                       /* contents are uniform in [low, high) */
    void (*fill)(void *data, size_t count); /* or else come from here */
};

// clang-format off
#define IN(element, count, low, high) {ROLE_IN, element, (size_t)(count), low, high, NULL}
#define IN_OUT(element, count, low, high) {ROLE_IN_OUT, element, (size_t)(count), low, high, NULL}
#define FILLED(element, count, fill) {ROLE_IN, element, (size_t)(count), 0, 0, fill}
#define OUT(element, count) {ROLE_OUT, element, (size_t)(count), 0, 0, NULL}
#define SCALAR(element, value) {ROLE_SCALAR, element, 1, value, value, NULL}
#define LOCAL(element, count) {ROLE_LOCAL, element, (size_t)(count), 0, 0, NULL}
// clang-format on

#define ROUND_UP(n, multiple) ((size_t)(((n) + (multiple) - 1) / (multiple)) * (multiple))
#define ANY_U32 4294967296.0

/* The tables are compiled for bench-host, bench-host-large and bench-host-gpu. */
#ifdef GPU_SIZES
#define SIZED(usual, large, gpu) (gpu)
#elif defined LARGE_SIZES
#define SIZED(usual, large, gpu) (large)
#else
#define SIZED(usual, large, gpu) (usual)
#endif
#define ON_GPU(usual, gpu) SIZED(usual, usual, gpu)

struct benchmark {
    const char *name; /* of the kernel and of its file; NULL ends a table */
    size_t global[3]; /* unused dimensions are zero */
    size_t local[3];  /* all zeros leaves the choice to the runtime */
    struct argument arguments[MAX_ARGUMENTS];

    /* Does the kernel's work in plain C. `data[i]` points to the contents of argument i. */
    void (*reference)(void *const *data);

    /* Floats may differ by tolerance * (1 + |expected|), and integers by tolerance. */
    double tolerance;

    /* The share of results that may differ by more, for kernels that branch on a rounded float. */
    double outliers;

    /* The work of a launch, for a kernel that the FMA peak or the memory bandwidth bounds. Bytes
     * are counted as STREAM does: each element once if read, and once if written. */
    double flops, bytes;

    /* Whether arithmetic bounds it, so that it should speed up with each core. */
    bool scales;

    /* Further launches to average into each time, where one is too short to time. */
    int repeats;
};

extern const struct benchmark array_benchmarks[], awkward_benchmarks[], finance_benchmarks[],
    grid_benchmarks[], idiom_benchmarks[], integer_benchmarks[], limit_benchmarks[],
    matrix_benchmarks[], physics_benchmarks[], render_benchmarks[], signal_benchmarks[];

/* The next of a fixed sequence of numbers that are uniform in [low, high). */
double random_between(double low, double high);

#endif
