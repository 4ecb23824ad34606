#include "container/cpu_isa.h"

#include <string.h>

static const char *const names[CPU_ISA_COUNT] = {"sse42", "avx", "avx2", "avx512"};

const char *cpu_isa_name(enum cpu_isa isa)
{
    return names[isa];
}

bool cpu_isa_from_name(const char *name, enum cpu_isa *isa)
{
    for (enum cpu_isa known = CPU_ISA_SSE42; known < CPU_ISA_COUNT; known++) {
        if (strcmp(name, names[known]) == 0) {
            *isa = known;
            return true;
        }
    }
    return false;
}

bool cpu_isa_of_host(enum cpu_isa *isa)
{
    __builtin_cpu_init();
    if (__builtin_cpu_supports("x86-64-v4"))
        *isa = CPU_ISA_AVX512;
    else if (__builtin_cpu_supports("x86-64-v3"))
        *isa = CPU_ISA_AVX2;
    else if (__builtin_cpu_supports("x86-64-v2"))
        *isa = __builtin_cpu_supports("avx") ? CPU_ISA_AVX : CPU_ISA_SSE42;
    else
        return false;
    return true;
}
