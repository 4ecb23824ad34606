/* Keeping a loop's sums into global memory in registers, with no promise that buffers are apart. */
#ifndef IOC_CODEGEN_GPU_SUMS_H
#define IOC_CODEGEN_GPU_SUMS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Expects loops that are rotated, simplified and in LCSSA form. The pass `licm` must follow. */
void gpu_separate_sums(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
