/* Dealing a device's processors out to sub-devices. */
#ifndef IOC_RUNTIME_CPU_PARTITION_H
#define IOC_RUNTIME_CPU_PARTITION_H

#include "runtime-loader/base/opencl.h"
#include "runtime-loader/system/thread.h"

struct partition {
    struct processors whole;
    cl_uint count;   /* of sub-devices */
    cl_uint *owners; /* for each processor of `whole`, its sub-device counting from 1, or zero */
};

/* Carries out a list in clCreateSubDevices's terms, starting from zeros in `count` and `owners`.
 * A list that asks for the next affinity domain is changed to name the one that was used. */
cl_int partition_plan(struct partition *partition, cl_device_partition_property *list);

/* The affinity domains that divide the processors, with the bit for "the next" if any does. */
cl_device_affinity_domain partition_domains(struct processors whole);

#endif
