#include "targets/cpu_isa.h"

#include <string.h>

static const char *const names[CPU_ISA_COUNT] = {
    "sse42",           "avx",           "avx2",        "avx512",       "aarch64",
    "aarch64-android", "sse42-windows", "avx-windows", "avx2-windows", "avx512-windows"};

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

bool cpu_isa_is_for_windows(enum cpu_isa isa)
{
    return isa >= CPU_ISA_SSE42_WINDOWS;
}

enum cpu_isa cpu_isa_for_linux(enum cpu_isa isa)
{
    return cpu_isa_is_for_windows(isa) ? isa - CPU_ISA_SSE42_WINDOWS : isa;
}

enum cpu_isa cpu_isa_for_windows(enum cpu_isa isa)
{
    return isa <= CPU_ISA_AVX512 ? isa + CPU_ISA_SSE42_WINDOWS : isa;
}

bool cpu_isa_is_x86(enum cpu_isa isa)
{
    return cpu_isa_for_linux(isa) <= CPU_ISA_AVX512;
}

const char *cpu_isa_processor(enum cpu_isa isa)
{
    return cpu_isa_is_x86(isa) ? "x86-64" : "AArch64";
}

bool cpu_isa_runs_on(enum cpu_isa isa, enum cpu_isa best)
{
    if (!cpu_isa_is_x86(best))
        return isa == best;
    return isa <= best && cpu_isa_is_for_windows(isa) == cpu_isa_is_for_windows(best);
}

bool cpu_isa_of_host(enum cpu_isa *isa)
{
#if defined(__aarch64__) && defined(__ANDROID__)
    *isa = CPU_ISA_AARCH64_ANDROID;
#elif defined(__aarch64__)
    *isa = CPU_ISA_AARCH64;
#elif defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("x86-64-v4"))
        *isa = CPU_ISA_AVX512;
    else if (__builtin_cpu_supports("x86-64-v3"))
        *isa = CPU_ISA_AVX2;
    else if (__builtin_cpu_supports("x86-64-v2"))
        *isa = __builtin_cpu_supports("avx") ? CPU_ISA_AVX : CPU_ISA_SSE42;
    else
        return false;
#else
#error "ioc supports only x86-64 and AArch64"
#endif
    return true;
}
