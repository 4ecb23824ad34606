/* Runs one benchmark on one OpenCL device. */
#ifndef IOC_BENCH_LAUNCH_H
#define IOC_BENCH_LAUNCH_H

#include "bench/benchmark.h"
#include "samples/host.h"

/* Makes the buffers. The launch needs a program before anything else is done with it. */
struct launch *launch_create(const struct benchmark *benchmark, const struct host *host);
void launch_set_program(struct launch *launch, cl_program program);
void launch_destroy(struct launch *launch);

/* Runs one work-group, and reads back the start of the first buffer. */
void launch_first_group(const struct launch *launch);

/* Each runs the whole of the launch in `context`. The first returns the milliseconds that it took,
 * and the second the processor time that this process uses in the half second after it. */
double launch_time(void *context);
double launch_time_idle(void *context);

void launch_write_results(const struct launch *launch, const char *path);

#endif
