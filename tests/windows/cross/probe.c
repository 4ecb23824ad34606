/* The hand-written kernels, as a slice for Windows. */
#include "container/cpu_windows.h"
#include "tests/windows/cross/posix.h"

#define sched_yield __builtin_ia32_pause
#include "tests/runtime/probe.c"

#define ROW(name) {CPU_KERNEL_PREFIX #name, (void *)&name##_kernel, 0}

__attribute__((section(CPU_SYMBOL_SECTION))) const struct cpu_symbol symbols[] = {
    ROW(tag),    ROW(report),     ROW(add),   ROW(fused), ROW(meet),
    ROW(hungry), ROW(insatiable), ROW(place), ROW(fixed), {0}};
