/* What the tests of GPU devices share. The GPU is Oclgrind's, unless IOC_TEST_GPU_VENDORS names the
 * vendors folder of a real one. */
#ifndef IOC_TESTS_RUNTIME_GPU_HARNESS_H
#define IOC_TESTS_RUNTIME_GPU_HARNESS_H

#include "tests/runtime/harness.h"

enum {
    CPU,
    GPU
};

extern cl_device_id devices[2];
extern cl_command_queue queues[2]; /* with profiling */

/* Makes ./gpus the GPUs' vendors folder, with Oclgrind in it, or skips the test. */
void register_oclgrind(void);

/* The same, and returns Oclgrind's dispatch table, in which a test may put functions of its own. */
cl_icd_dispatch *intercept_oclgrind(void);

/* Opens one context with both devices. `device` and `queue` are the GPU's. */
void open_both(void);

/* The same with two copies of Oclgrind, one of which takes the CPU's place. */
void open_two_gpus(void);

/* All that the context's callback has been told since the last call. */
const char *take_reports(void);

const char *build_log(cl_program program);

/* The binary of the last of one or two devices, which the caller frees. */
void *last_binary(cl_program program, size_t *size);

/* The kernel `mix_in(out, in, k)` sets out[i] to mixed(out[i], in[i], k). */
extern const char mix_source[];
cl_uint mixed(cl_uint old, cl_uint in, cl_uint k);
void enqueue_mix(cl_command_queue on, cl_kernel mix, cl_mem out, cl_mem in, cl_uint k, size_t count,
                 cl_event after, cl_event *event);

#endif
