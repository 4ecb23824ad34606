/* The argument block that a CPU kernel reads: see cpu_entry in container/cpu_abi.h. */
#ifndef IOC_RUNTIME_CPU_ARGUMENTS_H
#define IOC_RUNTIME_CPU_ARGUMENTS_H

#include "runtime-loader/core/device.h"

size_t cpu_arguments_size(const struct container_kernel *info);

/* Returns the size of the local memory. */
size_t cpu_arguments_pack(const struct container_kernel *info, const struct argument *arguments,
                          char *block);

/* The size in bytes of the largest allocation that the kernel can reach. */
uint64_t cpu_arguments_largest_buffer(const struct container_kernel *info,
                                      const struct argument *arguments);

/* Whether no argument with a bit in `chosen` can share memory with another. */
bool cpu_arguments_are_apart(const struct container_kernel *info, const struct argument *arguments,
                             uint64_t chosen);

#endif
