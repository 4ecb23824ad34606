/* The passes that serve a debugger. */
#ifndef IOC_CODEGEN_CPU_DEBUG_DEBUG_H
#define IOC_CODEGEN_CPU_DEBUG_DEBUG_H

#include "codegen-cpu/state.h"

void cpu_keep_frames(struct cpu_build *build);
void cpu_make_fibres(struct cpu_build *build, struct cpu_form *form);

/* Whether `function` is one of the source's that is not inlined, for a debugger's sake. */
bool cpu_stays_a_call(LLVMValueRef function);

#endif
