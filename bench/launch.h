/* Runs one benchmark on one OpenCL device. */
#ifndef IOC_BENCH_LAUNCH_H
#define IOC_BENCH_LAUNCH_H

#include "bench/benchmark.h"
#include "samples/host.h"

/* Launches the kernel once, writes its results to `results_path` and prints "ready". Then, for
 * each line on standard input, launches it again and prints the milliseconds that it took. */
void launch_on_request(const struct benchmark *benchmark, const struct host *host,
                       cl_program program, const char *results_path);

#endif
