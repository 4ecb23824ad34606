/* Which processors share a cache or a NUMA node, as Linux describes them. */
#ifndef IOC_RUNTIME_CPU_TOPOLOGY_H
#define IOC_RUNTIME_CPU_TOPOLOGY_H

#include "runtime-loader/opencl.h"

/* Returns a number that is the same for all processors that share the domain with this one, or -1
 * if the machine has no such domain. */
int topology_domain(unsigned processor, cl_device_affinity_domain domain);

/* The bytes in the last level of cache, and the highest clock rate. Each is 0 if unknown. */
uint64_t topology_cache_size(void);
unsigned topology_megahertz(void);

#endif
