/* Loops that run at the machine's limits. probes.c is compiled once for each instruction set. */
#ifndef IOC_BENCH_PROBES_H
#define IOC_BENCH_PROBES_H

enum {
    CHUNK = 16384,       /* floats of each array in one call */
    CHUNK_FMAS = 3 << 19 /* scalar multiply-adds in one call of the probe that has no arrays */
};

struct probe {
    const char *name; /* NULL ends a table */
    int arrays;       /* how many of a, b and c it uses */

    /* Given ones in `b`, `c` and `scalar`, and zeros in an `a` that it writes or else ones, a probe
     * either fills `a` with `stored` and returns zero, or returns a count of its work. */
    float (*run)(float *a, const float *b, const float *c, float scalar);
    float stored;
};

extern const struct probe baseline_probes[], avx_probes[], avx2_probes[], avx512_probes[];

#endif
