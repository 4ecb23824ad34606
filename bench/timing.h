/* Clocks, and the way that bench.py asks for measurements. */
#ifndef IOC_BENCH_TIMING_H
#define IOC_BENCH_TIMING_H

double wall_milliseconds(void);

/* The processor time that this process has used, on all of its threads. */
double processor_milliseconds(void);

/* Prints "ready", and then what `measure` returns for each line on standard input. */
void measure_on_request(double (*measure)(void *context), void *context);

#endif
