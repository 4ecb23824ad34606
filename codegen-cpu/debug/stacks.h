/* Functions that move a thread from one stack to another. A stack is named by its top, which is
 * aligned to 16 bytes. The word there holds the stack pointer of whichever side is waiting. */
#ifndef IOC_CODEGEN_CPU_DEBUG_STACKS_H
#define IOC_CODEGEN_CPU_DEBUG_STACKS_H

#include "codegen-cpu/state.h"

/* Each builds a call, whose result is the 32-bit message with which the other side switches back.
 * `function` is called with `argument`, and must not return. */
LLVMValueRef cpu_enter_stack(struct cpu_build *build, LLVMValueRef top, LLVMValueRef function,
                             LLVMValueRef argument);
LLVMValueRef cpu_switch_stacks(struct cpu_build *build, LLVMValueRef top, unsigned message);

#endif
