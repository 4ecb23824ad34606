/* The pass for -check-bounds. */
#ifndef IOC_CODEGEN_CPU_BOUNDS_CHECK_H
#define IOC_CODEGEN_CPU_BOUNDS_CHECK_H

#include "codegen-cpu/state.h"

void cpu_check_bounds(struct cpu_build *build, struct cpu_form *form);

#endif
