/* Which processors share a cache or a NUMA node. */
#ifndef IOC_RUNTIME_SYSTEM_TOPOLOGY_H
#define IOC_RUNTIME_SYSTEM_TOPOLOGY_H

#include "runtime-loader/base/opencl.h"

/* Returns a number that is the same for all processors that share the domain with this one, or -1
 * if the machine has no such domain. */
int topology_domain(unsigned processor, cl_device_affinity_domain domain);

/* The last level of cache, in bytes. The sizes are 0 if unknown. */
struct topology_cache {
    uint64_t size;  /* of one */
    uint64_t total; /* of as many as our threads must be spread over */
    unsigned line_size;
};

const struct topology_cache *topology_last_cache(void);

/* The highest clock rate, or 0. */
unsigned topology_megahertz(void);

/* What the system says of the first x86 processor, as text. `value` stays as it is if nothing. */
enum processor_fact {
    PROCESSOR_NAME,
    PROCESSOR_VENDOR,
    PROCESSOR_MEGAHERTZ
};

void topology_read_fact(enum processor_fact fact, char *value, size_t size);

#endif
