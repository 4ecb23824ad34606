/* Copies and fills in host memory. Large ones are shared with the pool. */
#ifndef IOC_RUNTIME_CPU_TRANSFER_H
#define IOC_RUNTIME_CPU_TRANSFER_H

#include "runtime-loader/core/device.h"

/* Carries out any command but a launch. */
cl_int cpu_transfer_run(const struct command *command);

/* A copy that belongs to no queue. */
void cpu_copy_now(const struct copy *copy);

#endif
