/* Measures the FMA peak and the memory bandwidth, with a probe on every core that is allowed. */
#ifndef IOC_BENCH_LIMIT_H
#define IOC_BENCH_LIMIT_H

#include <stddef.h>

/* Prints a line for each instruction set that this machine runs, best last: its name and then the
 * names of its probes. */
void limit_list(void);

/* Checks a probe, whose arrays take `footprint` bytes in all. Then, on each request, runs it and
 * prints the milliseconds for each 10^9 flops or bytes. */
void limit_on_request(const char *simd, const char *name, size_t footprint);

#endif
