/* The contents of a benchmark's arguments: made, stored and compared. */
#ifndef IOC_BENCH_DATA_H
#define IOC_BENCH_DATA_H

#include "bench/benchmark.h"

#include <stdbool.h>

size_t argument_count(const struct benchmark *benchmark);
size_t argument_bytes(const struct argument *argument);
bool argument_is_result(const struct argument *argument);

/* Allocates each argument's first contents, which are the same in every process. */
void data_create(const struct benchmark *benchmark, void **data);
void data_destroy(void **data);

/* A results file is the contents of the result arguments, end to end. */
void data_write_results(const struct benchmark *benchmark, void *const *data, const char *path);

/* Returns whether two results files agree, and prints the first difference if not. */
bool data_results_agree(const struct benchmark *benchmark, const char *path,
                        const char *expected_path);

#endif
