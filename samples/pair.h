/* The CPU and a GPU in one context. Any failure prints its cause and exits. */
#ifndef IOC_SAMPLES_PAIR_H
#define IOC_SAMPLES_PAIR_H

#include "samples/options.h"

/* The two have the same context, and a queue each, with profiling. */
struct pair {
    struct host cpu, gpu;
    cl_program program;
    size_t alignment; /* a sub-buffer that starts at a multiple of this suits both */
};

/* Gives both devices the same binary or, if there is none with code for this GPU, the source. With
 * no GPU, it exits with status 77, which test runners take as a skip. */
struct pair pair_open(const struct options *options);
void pair_close(const struct pair *pair);

cl_mem pair_create_part(cl_mem buffer, size_t origin, size_t size);

#endif
