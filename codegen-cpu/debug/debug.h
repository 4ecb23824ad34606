/* The passes that serve a debugger. */
#ifndef IOC_CODEGEN_CPU_DEBUG_DEBUG_H
#define IOC_CODEGEN_CPU_DEBUG_DEBUG_H

#include "codegen-cpu/state.h"

void cpu_keep_frames(struct cpu_build *build);
void cpu_make_fibres(struct cpu_build *build, struct cpu_form *form);

#endif
