#ifndef IOC_RUNTIME_API_SAMPLER_H
#define IOC_RUNTIME_API_SAMPLER_H

#include "runtime-loader/core/live.h"

struct _cl_sampler { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    struct live_entry live;
    cl_context context;
    cl_uint normalised, addressing, filter;
    uint64_t word;                       /* enum cpu_sampler */
    cl_sampler_properties properties[7]; /* each of the three at most once, and a zero */
    size_t property_count;
};

#endif
