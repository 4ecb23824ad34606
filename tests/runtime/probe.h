/* What the kernels of probe.c and their tests agree on. */
#ifndef IOC_TESTS_RUNTIME_PROBE_H
#define IOC_TESTS_RUNTIME_PROBE_H

#include "container/cpu_abi.h"

/* The byte after this text in the library is the tag. */
#define PROBE_TAG_MARK "the probe's tag: "

enum {
    PROBE_STEP = 32,
    PROBE_WIDTH = 8,
    PROBE_BUFFER_LIMIT = 4096,
    PROBE_STATIC_LOCAL = 100
};

/* The arguments of `report`, which follow the same rules as this struct's fields. */
struct report_args {
    struct report *out;
    uint8_t small;
    uint64_t first_local;
    _Alignas(32) uint32_t wide[8];
    uint16_t odd[3];
    uint64_t second_local;
};

struct report {
    struct report_args args;
    struct cpu_launch launch;
    uint64_t local_to_scratch;
    uint32_t misalignment;
    uint32_t mxcsr;
    uint32_t used_vector_entry;
};

#endif
