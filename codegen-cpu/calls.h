/* Functions that are not inlined: for a debugger's sake, or to keep a kernel's code small. */
#ifndef IOC_CODEGEN_CPU_CALLS_H
#define IOC_CODEGEN_CPU_CALLS_H

#include "codegen-cpu/state.h"

/* What a function does, with all that it calls. Each kind allows less than the one before. */
enum cpu_reach {
    CPU_COMPUTES,      /* numbers from numbers */
    CPU_USES_MEMORY,   /* with plain accesses alone */
    CPU_SYNCHRONISES,  /* or has an atomic or volatile access */
    CPU_NEEDS_THE_ITEM /* its ids, its barriers or its `local` variables, so it must be inlined */
};

/* `known` starts empty, and keeps the answers. */
enum cpu_reach cpu_reach_of(struct map *known, LLVMValueRef function);

void cpu_keep_as_call(struct cpu_build *build, LLVMValueRef function);
void cpu_stop_keeping(LLVMValueRef function);
bool cpu_stays_a_call(LLVMValueRef function);

/* Returns the function that `instruction` calls, if that stays a call; or NULL. */
LLVMValueRef cpu_kept_callee(LLVMValueRef instruction);

#endif
