/* What the CPU device says about itself. */
#ifndef IOC_RUNTIME_CPU_DESCRIBE_H
#define IOC_RUNTIME_CPU_DESCRIBE_H

#include "runtime-loader/core/device.h"
#include "targets/cpu_isa.h"

/* Each name has a space before it. */
const char *cpu_extensions(void);

cl_ulong cpu_memory_size(void);
cl_int cpu_describe(enum cpu_isa isa, cl_device_info name, struct query query);
cl_int cpu_describe_spirv(cl_device_info name, struct query query);

#endif
