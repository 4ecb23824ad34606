/* From scalar regions to their versions for vectors of work-items. */
#ifndef IOC_CODEGEN_CPU_WIDEN_WIDEN_H
#define IOC_CODEGEN_CPU_WIDEN_WIDEN_H

#include "codegen-cpu/state.h"

void cpu_widen(struct cpu_build *build, struct cpu_form *form);

/* Whether `address` may be in a buffer, whose size is not known. */
bool cpu_is_limited(struct cpu_build *build, LLVMValueRef address);

/* Records that offsets within what `address` points to must fit `bits` bits, signed. */
void cpu_limit_buffers(struct cpu_build *build, struct cpu_form *form, LLVMValueRef address,
                       unsigned bits);

#endif
