/* Lets a debugger learn when chosen work-items start and end, without stopping at the others. */
#ifndef IOC_CODEGEN_CPU_DEBUG_CHOSEN_H
#define IOC_CODEGEN_CPU_DEBUG_CHOSEN_H

#include "codegen-cpu/state.h"

/* These names and the hash in chosen.c are shared with tools/gdb/ioc.py. */
#define CPU_CHOSEN_STARTS "ioc_chosen_starts"
#define CPU_CHOSEN_ENDS "ioc_chosen_ends"

/* Builds a call of the empty function `hook`, made only if the work-item is chosen. The builder
 * must be at the end of a block, in a function that cpu_describe_work_item() has described. */
void cpu_call_if_chosen(struct cpu_build *build, const LLVMValueRef global_id[3], const char *hook);

#endif
