/* The x86 instruction sets that a CPU slice can be built for. */
#ifndef IOC_CONTAINER_CPU_ISA_H
#define IOC_CONTAINER_CPU_ISA_H

#include <stdbool.h>

/* In order: a processor that runs one runs all before it. */
enum cpu_isa {
    CPU_ISA_SSE42,  /* x86-64-v2 */
    CPU_ISA_AVX,    /* x86-64-v2 and AVX */
    CPU_ISA_AVX2,   /* x86-64-v3 */
    CPU_ISA_AVX512, /* x86-64-v4 */
    CPU_ISA_COUNT
};

/* The name in `-simd` and in a slice's `target`. */
const char *cpu_isa_name(enum cpu_isa isa);
bool cpu_isa_from_name(const char *name, enum cpu_isa *isa);

/* Finds the best set that this processor and its operating system support. Returns false if
 * there is none. */
bool cpu_isa_of_host(enum cpu_isa *isa);

#endif
