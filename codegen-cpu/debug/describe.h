/* Debug information for the functions that the back end writes. */
#ifndef IOC_CODEGEN_CPU_DEBUG_DESCRIBE_H
#define IOC_CODEGEN_CPU_DEBUG_DESCRIBE_H

#include "codegen-cpu/state.h"

/* Each describes `function`, and returns the position for its code, or NULL if the kernel has no
 * debug information. */

/* For one that has the kernel's regions inlined. */
LLVMMetadataRef cpu_describe_loops(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                                   LLVMValueRef function);

/* For a work-item's outermost frame. The alloca `params` has the item function's parameters. */
LLVMMetadataRef cpu_describe_work_item(struct cpu_build *build,
                                       const struct cpu_kernel_state *kernel, LLVMValueRef function,
                                       LLVMValueRef params);

/* Describes an array of bytes under `name`, once a function has been described. */
void cpu_describe_bytes(struct cpu_build *build, LLVMValueRef global, const char *name);

#endif
