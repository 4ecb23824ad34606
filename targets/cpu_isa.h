/* The instruction sets, each with its system, that a CPU slice can be built for. */
#ifndef IOC_TARGETS_CPU_ISA_H
#define IOC_TARGETS_CPU_ISA_H

#include <stdbool.h>

enum cpu_isa {
    /* In order: a processor that runs one of these runs all before it. */
    CPU_ISA_SSE42,  /* x86-64-v2 */
    CPU_ISA_AVX,    /* x86-64-v2 and AVX */
    CPU_ISA_AVX2,   /* x86-64-v3 */
    CPU_ISA_AVX512, /* x86-64-v4 */
    /* Armv8.0-A with NEON. The two differ in their C libraries and in the use of x18. */
    CPU_ISA_AARCH64,
    CPU_ISA_AARCH64_ANDROID,
    /* The first four again, with the conventions of Windows. */
    CPU_ISA_SSE42_WINDOWS,
    CPU_ISA_AVX_WINDOWS,
    CPU_ISA_AVX2_WINDOWS,
    CPU_ISA_AVX512_WINDOWS,
    CPU_ISA_COUNT
};

/* The name in `-simd` or `-arch`, and in a slice's `target`. */
const char *cpu_isa_name(enum cpu_isa isa);
bool cpu_isa_from_name(const char *name, enum cpu_isa *isa);

/* The same instructions for either system. Both leave a set of Arm's as it is. */
enum cpu_isa cpu_isa_for_linux(enum cpu_isa isa);
enum cpu_isa cpu_isa_for_windows(enum cpu_isa isa);
bool cpu_isa_is_for_windows(enum cpu_isa isa);

bool cpu_isa_is_x86(enum cpu_isa isa);
/* Such as "x86-64". */
const char *cpu_isa_processor(enum cpu_isa isa);

/* Whether a machine whose best set is `best` runs code for `isa`. */
bool cpu_isa_runs_on(enum cpu_isa isa, enum cpu_isa best);

/* Finds the best set that this processor and its operating system support. Returns false if
 * there is none. */
bool cpu_isa_of_host(enum cpu_isa *isa);

#endif
